// Every word of the page, as [English, Chinese]. {0} and {1} are filled in.
const WORDS = {
  language: ["中文", "English"],
  or: ["or", "或"],
  "nav.sheet": ["Sheet", "书写纸"],
  "nav.photos": ["Photos", "照片"],
  "nav.write": ["On screen", "屏幕书写"],
  "nav.check": ["Check", "检查"],
  "nav.font": ["Font", "字体"],
  "nav.recognize": ["Recognizer", "手写识别"],
  simplified: ["Simplified", "简体"],
  traditional: ["Traditional", "繁体"],
  "sheet.title": ["Write 200 characters. Get the other 6,563.", "写 200 个字，得到一整套字体"],
  "sheet.lead": [
    "Print the sheet and fill it in with your usual pen. The first characters matter most, so stop when you tire.",
    "打印书写纸，用平时的笔来写。越靠前的字越重要，写累了随时可以停。",
  ],
  "sheet.paper": ["Paper", "纸张"],
  "sheet.script": ["You write", "字形"],
  "sheet.chars": ["Only these characters (optional)", "只写这些字（可不填）"],
  "sheet.get": ["Get the sheet", "下载书写纸"],
  "sheet.next": ["I have written it", "已经写好了"],
  "sheet.no": ["No printer? Photograph any page that you wrote, or write here:", "没有打印机？拍任何一页手写的字都行，也可以："],
  "photos.title": ["Add your photos", "添加照片"],
  "photos.lead": ["One for each page, any way up, with the whole page in view.", "每页一张，方向不限，要拍到整页。"],
  "photos.drop": ["Drop photos here, or choose them", "把照片拖到这里，或点击选择"],
  "photos.kinds": ["JPEG, HEIC, PNG, PDF or zip, up to 100 MB each", "JPEG、HEIC、PNG、PDF 或 zip，每个不超过 100 MB"],
  "photos.free": ["Not our sheet? First say what the page says", "不是书写纸？先填上页面里的文字"],
  "photos.transcript": ["Without it, only what is read for sure is kept.", "不填的话，只保留有把握认出的字。"],
  "photos.mine": ["It is all my writing, even if it looks different", "都是我写的，即使看起来不像"],
  "photos.restore": ["Take back samples that I removed", "恢复我删除过的字样"],
  "photos.large": ["{0} is larger than 100 MB.", "{0} 超过了 100 MB。"],
  "photos.added": ["{0} added, {1} to check.", "新增 {0} 个，待检查 {1} 个。"],
  "to.check": ["Check the samples", "去检查"],
  "to.font": ["Make the font", "去生成字体"],
  "write.title": ["Write this as you usually would", "照平时的样子写这个字"],
  "write.prompt": ["The character to write", "要写的字"],
  "write.coming": ["Next: {0}", "接下来：{0}"],
  "write.skip": ["Skip", "跳过"],
  "write.save": ["Save", "保存"],
  "write.doubt": ["{0} was set aside: {1}.", "“{0}”暂未采用：{1}。"],
  pad: ["Writing pad", "书写区"],
  "undo.stroke": ["Undo stroke", "撤销一笔"],
  undo: ["Undo", "撤销"],
  clear: ["Clear", "清空"],
  close: ["Close", "关闭"],
  cancel: ["Cancel", "取消"],
  keep: ["It is right", "没写错"],
  remove: ["Remove", "删除"],
  removed: ["{0} was removed.", "已删除“{0}”。"],
  label: ["Label", "这是哪个字"],
  chosen: ["chosen", "选定的写法"],
  replaced: ["written again since", "已被后写的替换"],
  use: ["Use this", "改用这个"],
  "check.title": ["Check the samples", "检查字样"],
  "check.none": ["There are none yet.", "还没有字样。"],
  "check.fine": ["None is in doubt. Type over a label to change it.", "没有存疑的字样。标签可以直接修改。"],
  "check.doubts": ["Those in orange are not used unless you confirm or relabel them.", "橙色框里的字样，确认或改对标签后才会采用。"],
  "font.title": ["Make your font", "生成字体"],
  "font.name": ["Its name", "字体名称"],
  "font.mine": ["My Hand", "我的字"],
  "font.charset": ["Characters", "字符集"],
  "font.auto": ["As I write", "跟随字样"],
  "font.all": ["All 9,574", "全部 9,574 字"],
  "font.neatness": ["Cursive ↔ tidy", "潦草 ↔ 工整"],
  "font.weight": ["Light ↔ bold", "细 ↔ 粗"],
  "font.include": ["Rare characters to add, such as names (optional)", "另外加入的生僻字，比如人名（可不填）"],
  "font.make": ["Make the font", "生成字体"],
  "font.made": ["{0} characters.", "共 {0} 个字符。"],
  "font.stale": ["The samples have changed since this font was made.", "生成之后字样有改动，请重新生成。"],
  "font.type": ["Type in your font", "用你的字体打字"],
  "font.download": ["Download the font", "下载字体"],
  "font.install": [
    "Open the file and choose Install, then restart your editor. If you pass it on, the Arphic Public License goes with it.",
    "打开文件，选择“安装”，再重启编辑器。把字体文件给别人时，适用文鼎公众授权（Arphic Public License）。",
  ],
  missing: ["Could not be written: {0}", "写不出：{0}"],
  "letter.paper": ["Or write that text on", "或者把上面的文字写到"],
  "letter.way": ["In", "方向"],
  "letter.make": ["Write it as a PDF", "写成 PDF"],
  "letter.made": ["Pages: {0}.", "共 {0} 页。"],
  download: ["Download", "下载"],
  plain: ["plain paper", "白纸"],
  ruled: ["ruled paper", "横线纸"],
  squared: ["squared paper", "方格纸"],
  tian: ["田字格", "田字格"],
  rows: ["rows", "横排"],
  columns: ["columns", "竖排"],
  "recognize.title": ["Draw a character", "写一个字试试"],
  "preview.title": ["Your hand so far", "你的字迹"],
  "preview.count": ["{0} written", "已写 {0} 字"],
  "preview.none": ["This takes on your hand as you go.", "一边写，这里一边变成你的字迹。"],
  "preview.few": ["It starts to look like you from about 20 characters.", "写到 20 个字左右，就开始像你的字了。"],
  "preview.click": ["Click a character to choose another version.", "点一个字，可以换一种写法。"],
  "preview.text": ["The text to preview", "预览的文字"],
  private: ["Saved in {0}. Nothing leaves your computer.", "保存在 {0}。任何内容都不会离开你的电脑。"],
  "versions.title": ["Choose a version", "选一种写法"],
  "versions.myself": ["Write it myself", "我自己写"],
  version: ["Version {0}", "写法 {0}"],
  offline: ["The studio is not running. What you saved is safe.", "程序没有在运行。已保存的内容都还在。"],
  waiting: ["Waiting…", "排队中…"],
  cancelled: ["Cancelled.", "已取消。"],
};

// What the library says, in Chinese.
const SAID = [
  ["Reading files", "正在读取"],
  ["Checking labels", "正在核对"],
  ["Learning the hand", "正在学习笔迹"],
  ["Drawing glyphs", "正在造字"],
  ["Writing pages", "正在排版"],
  [/it looks more like (.+)/u, "更像“$1”"],
  ["it looks crossed out", "像是划掉了"],
  ["it cannot be read", "认不出来"],
  ["it could not be read for sure", "认得没有把握"],
  ["it is not in the transcript", "原文里没有这个字"],
  ["its edges are unclear", "和旁边的字分不清"],
  [/it was also labelled (.+)/u, "还曾被标为“$1”"],
  [/(\S+) takes the place of what was written before/u, "“$1”替换了之前写的"],
  [/(\S+) stays out, as you removed it.*/u, "“$1”是你删除过的，没有再加入。如需找回，请勾选“恢复我删除过的字样”。"],
  [/what it calls (\S+) keeps its earlier label.*/u, "其中的“$1”沿用之前的标签，可在“检查”里修改。"],
  [/(.+) and (.+) look like the writing of two people.*/u, "$1 和 $2 像是两个人写的。如果都是你写的，请勾选“都是我写的”再添加一次。"],
  [/the samples name (\d+) writers.*/u, "这些字样来自 $1 位书写者。如果都是你写的，请勾选“都是我写的”再添加一次。"],
  ["no usable samples of hanzi were found", "还没有可用的汉字字样"],
  ["no usable samples: ", "没有可用的字样："],
  ["it is blank", "是空白的"],
  ["it is not an image", "不是图片"],
  ["a label is one character", "标签只能是一个字"],
  ["it is a zihand sheet with nothing written on it", "这张书写纸上没有写字"],
  [/it is a zihand sheet, but [^.]*\. /, "这张书写纸没拍清楚。"],
  [/the cells of (.+) are covered or cut off\. /u, "“$1”被挡住了，或者没拍到。"],
  [/Lay the page flat.*/, "请把纸放平，从正上方拍下整页，靠近一些，对好焦。"],
  [/no character was found in it.*/, "没有找到字。请从正上方拍，靠近一些，对好焦。"],
  [/it is small or blurred.*/, "照片较小或模糊。用未经聊天软件压缩的原图，字会更干净。"],
];

// In English, a cure that names an option of the command line is put in the page's own terms.
const CURES = [
  ["collect them with --one-writer", "tick “It is all my writing” and add them again"],
  ["use collect --restore", "tick “Take back samples that I removed”"],
  ["use zihand samples", "go to Check"],
];

let chinese = (localStorage.language ?? navigator.language).startsWith("zh");

export const t = (key, ...values) => WORDS[key][+chinese].replace(/\{(\d)\}/g, (_, n) => values[n].toLocaleString());

export const said = (text) => (chinese ? SAID : CURES).reduce((so, [from, to]) => so.replace(from, to), text);

export function translate() {
  document.documentElement.lang = chinese ? "zh" : "en";
  for (const node of document.querySelectorAll("[data-t]")) node.textContent = t(node.dataset.t);
  for (const node of document.querySelectorAll("[data-hint]")) node.placeholder = t(node.dataset.hint);
  for (const node of document.querySelectorAll("[data-name]")) node.ariaLabel = t(node.dataset.name);
}

export function switchLanguage() {
  chinese = !chinese;
  localStorage.language = chinese ? "zh" : "en";
  translate();
}
