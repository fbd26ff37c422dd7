"""What the XML formats share."""

import re
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from zihand.errors import InputError
from zihand.messages import Message


def parse(data: bytes) -> Element:
    """The document's root, with namespaces dropped. Expat loads no outside entity and limits the inner ones."""
    try:
        root = ElementTree.fromstring(data.lstrip())
    except ElementTree.ParseError as error:
        line, column = error.position
        raise InputError(Message("damaged-at-line", line=line, column=column)) from error
    except (ValueError, LookupError) as error:
        raise InputError(Message("xml-encoding")) from error
    for element in root.iter():
        element.tag = re.sub(r"^\{.*\}", "", element.tag)
    return root
