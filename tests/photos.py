"""Made-up photos: sheets and pages filled with pictures of characters, and put through what a phone does to them."""

from io import BytesIO

import cv2
import numpy as np
import pypdfium2
from PIL import Image

from zihand.capture.sheet import layout

SCALE = 10  # pixels to a millimetre
PENS = {"black": (25, 25, 30), "blue": (30, 50, 160), "red": (200, 40, 50), "pencil": (125, 125, 130)}


def printed_page(pdf, number=0, two_tone=False):
    """A page of a PDF as paper, and where the sheet's printed area starts on it, in millimetres."""
    page = pypdfium2.PdfDocument(pdf)[number]
    grey = np.asarray(page.render(SCALE * 25.4 / 72, grayscale=True).to_pil())
    grey = np.where(grey > 150, 255, 0) if two_tone else grey
    origin = (np.array(page.get_size()) * 25.4 / 72 - (layout.WIDTH, layout.HEIGHT)) / 2
    return np.repeat(20 + grey[..., None].astype(np.float32) * (230 / 255), 3, 2), origin


def cover_of(image):
    """How much of each pixel a dark-on-light picture inks."""
    return np.clip((255.0 - image) / (255 - np.percentile(image[image < 200], 25)), 0, 1).astype(np.float32)


def put(page, cover, x, y, width, pen="black"):
    """Ink a picture onto the page, with its centre and width in millimetres."""
    scale = width * SCALE / cover.shape[1]
    cover = cv2.resize(cover, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR)
    top, left = round(y * SCALE - cover.shape[0] / 2), round(x * SCALE - cover.shape[1] / 2)
    window = np.s_[top : top + cover.shape[0], left : left + cover.shape[1]]
    page[window] *= 1 - cover[..., None] * (1 - np.divide(PENS[pen], 255))
    return window, cover


def fill(page, origin, index, image, pen="black", shift=(0, 0), size=1.0):
    x, y, side, _ = layout.cell(index)
    put(page, cover_of(image), *(origin + (x, y) + side / 2 + shift), side * size, pen)


def crossed_out(image, rng, kind=None):
    """The character struck through in about its own pen: by a slash, a cross, a bar or a scribble."""
    ink = image < 160
    contours, _ = cv2.findContours(ink.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    pen = max(2, round(2 * ink.sum() / sum(map(len, contours))))
    x, y, width, height = cv2.boundingRect(ink.astype(np.uint8))
    kinds = {
        "slash": [[(1, -1), (-1, 1)]] if rng.random() < 0.5 else [[(-1, -1), (1, 1)]],
        "cross": [[(-1, -1), (1, 1)], [(1, -1), (-1, 1)]],
        "bar": [[(-1.15, y), (1.15, y)] for y in ([0] if rng.random() < 0.5 else [-0.15, 0.2])],
        "scribble": [[((-1) ** k, -0.9 + 0.25 * k) for k in range(8)]],
    }
    out = image.copy()
    for line in kinds[kind or rng.choice(list(kinds))]:
        ends = (np.array(line) + rng.normal(0, 0.1, (len(line), 2))) * rng.uniform(0.85, 1.2)
        points = ends * max(width, height) * 0.5 + (x + width / 2, y + height / 2)
        cv2.polylines(out, [points.astype(np.int32)], False, int(np.percentile(image[ink], 30)), pen, cv2.LINE_AA)
    return out


def photograph(page, rng, side=2000, tilt=0, turn=0.0, curl=0, shadow=1.0, light=(1, 1, 1), desk=150, quality=90):
    """A JPEG from a camera `tilt` degrees off square, of a page with an edge or a corner lifted by `curl` mm."""
    height, width = np.array(page.shape[:2]) / SCALE
    toward, lifted = rng.uniform(0, 2 * np.pi, 2)
    rotation = cv2.Rodrigues(np.array([0, 0, np.radians(turn)]))[0]
    rotation = rotation @ cv2.Rodrigues(np.radians(tilt) * np.array([np.cos(toward), np.sin(toward), 0]))[0]
    along = np.array([np.cos(lifted), np.sin(lifted)])
    end, span, distance = np.abs(along) @ (width, height) / 2, rng.uniform(50, 150), 1.2 * max(width, height)

    def lift(points):
        return -curl * np.clip(1 + (points @ along - end) / span, 0, 1) ** 2

    corners = np.array([(x, y, 0) for x in (-width / 2, width / 2) for y in (-height / 2, height / 2)])
    seen = corners @ rotation.T + (0, 0, distance)
    seen = seen[:, :2] / seen[:, 2:]
    size = np.array([side, side * 3 // 4] if np.ptp(seen[:, 0]) > np.ptp(seen[:, 1]) else [side * 3 // 4, side])
    focal = (size / np.ptp(seen, axis=0)).min() / rng.uniform(1.04, 1.12)
    pixels = np.stack(np.meshgrid(*(np.arange(3.5, n, 8) for n in size)), -1)
    rays = np.insert((pixels - size / 2) / focal + (seen.min(0) + seen.max(0)) / 2, 2, 1, axis=2) @ rotation
    eye, points = np.array([0, 0, -distance]) @ rotation, np.zeros((*rays.shape[:2], 2))
    for _ in range(4):
        points = eye[:2] + rays[..., :2] * ((lift(points) - eye[2]) / rays[..., 2])[..., None]
    places = cv2.resize(((points + np.array([width, height]) / 2) * SCALE).astype(np.float32), size.tolist())
    soft = cv2.GaussianBlur(page, (0, 0), 0.6 * SCALE * distance / focal)  # the lens, and the sensor's pixels
    photo = cv2.remap(soft, places, None, cv2.INTER_LINEAR, borderValue=(desk, desk * 0.85, desk * 0.7))

    direction = rng.normal(size=2)
    across = (pixels / size - rng.uniform(0.3, 0.7, 2)) @ direction / np.hypot(*direction)
    shade = 1 - (1 - shadow) * np.clip(0.5 + across / rng.choice([0.02, 0.1, 0.5]), 0, 1)
    photo *= cv2.resize(shade.astype(np.float32), size.tolist())[..., None] * np.float32(light)
    photo += 2.5 * rng.standard_normal(photo.shape[:2], np.float32)[..., None]
    file = BytesIO()
    Image.fromarray(np.clip(photo, 0, 255).astype(np.uint8)).save(file, "JPEG", quality=quality)
    return file.getvalue()


def faults(rng):
    """A mix of all that goes wrong with a photo, each fault at its worst about one time in three."""

    def up_to(least, most):
        return least + (most - least) * min(rng.uniform(0, 1.5), 1)

    light = np.array([(1, 1, 1), (1, 0.85, 0.55), (0.75, 0.88, 1)][rng.integers(3)]) * up_to(1, 0.5)
    turn = rng.uniform(0, 360) if rng.random() < 0.3 else 90 * rng.integers(4) + rng.normal(0, 5)
    return {
        "side": int(rng.choice([1280, 1280, 2000, 4000])),
        "tilt": up_to(0, 30),
        "turn": turn,
        "curl": up_to(0, 5),
        "shadow": up_to(1, 0.35),
        "light": light,
        "desk": int(rng.choice([20, 60, 150, 240])),
        "quality": round(up_to(92, 50)),
    }


def shrunk(page, share):
    """The page as a printer's "fit to paper" leaves it."""
    matrix = cv2.getRotationMatrix2D((page.shape[1] / 2, page.shape[0] / 2), 0, share)
    return cv2.warpAffine(page, matrix, page.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)


def lose_corner(page, origin, corner):
    """Tear off a corner, with its mark."""
    centre = (origin + list(layout.TAG_CORNERS.values())[corner][corner]) * SCALE
    cv2.circle(page, centre.astype(int).tolist(), 15 * SCALE, (70, 55, 45), cv2.FILLED)


def written_page(images, rng, size=9.0, gap=0.12, vertical=False, paper="plain", pen="black", owners=None):
    """A4 with characters `size` mm across, in rows or in columns from the right. Returns it and how many fitted.

    paper: "plain", "ruled" or "squared". owners: an array in which each character's ink is marked with its number.
    """
    page = np.full((297 * SCALE, 210 * SCALE, 3), 245, np.float32)
    length, breadth = (297, 210) if vertical else (210, 297)
    pitch = size * (1.35 if paper == "squared" else 1.5)
    colour = [(150, 175, 220), (215, 130, 130), (70, 70, 70)][rng.integers(3)]
    for across, limit, turned in ((breadth, length, vertical), (length, breadth, not vertical)):
        if paper == "squared" or (paper == "ruled" and across == breadth):
            for at in np.arange(15, across - 14, pitch):
                at = 210 - at if turned and vertical else at
                ends = np.array([(15, at), (limit - 15, at)])[:, :: -1 if turned else 1] * SCALE
                cv2.line(page, *ends.astype(int).tolist(), colour, 2)
    boxes = [cv2.boundingRect((image < 170).astype(np.uint8)) for image in images]
    scale, along, across = size / np.median([max(box[2:]) for box in boxes]), 15.0, 15 + pitch / 2
    for number, (image, (x, y, width, height)) in enumerate(zip(images, boxes, strict=True)):
        room = (height if vertical else width) * scale + size * (gap * rng.uniform(0.3, 1.7) + rng.normal(0, 0.08))
        room = pitch if paper == "squared" else max(room, size * 0.45)
        if along + room > length - 15:
            along, across = 15.0, across + pitch
        if across + pitch / 2 > breadth - 15:
            return page, number
        middle = np.array([along + room / 2, across + rng.normal(0, 0.05 * size) + 0.12 * size * (paper == "ruled")])
        middle = (210 - middle[1], middle[0]) if vertical else middle
        cover = cover_of(np.pad(image, 3, constant_values=255)[y : y + height + 6, x : x + width + 6])
        window, cover = put(page, cover, *middle, cover.shape[1] * scale, pen)
        if owners is not None:
            owners[window][cover > 0.2] = number + 1
        along += room
    return page, len(images)
