// The server's messages, in the page's language and with none of the command line's options.
import { chinese } from "./text.js";

// [the server's text, Chinese, English if it must differ]. {} stands for any text, which {0}, {1}, … then repeat.
const MESSAGES = [
  // Entries
  ["bad KDML at character {}: expected {}, found {}", "KDML 第 {0} 个字符有误：应为 {1}，却是 {2}"],
  ["a tree cannot be empty", "义原树不能为空"],
  ["the root of a tree must be a sememe, not {}", "根节点必须是义原，不能是 {0}"],
  ["give either kdml or trees, with no KDML punctuation in a label or role", "义原和角色的名称里不能有 KDML 的标点", "a sememe or role cannot hold KDML's punctuation"],
  ["KDML is longer than {} characters", "KDML 超过了 {0} 个字符"],
  ["an entry needs a word", "词条必须有词语"],
  ["{} cannot go under {}, which is this entry or lies below it", "“{0}”不能放在“{1}”之下：后者是它自己或它的下位词"],
  ["unknown part of speech {}: use n, v, a or r, or leave it empty", "不认识词性 {0}：请用 n、v、a、r，或留空"],
  ["unknown status {}: use {}", "不认识状态 {0}：请用 {1}"],
  ["{} is not a language tag such as {}", "{0} 不是语言标签（如 en、de、zh-Hans）"],
  ["{} is not a confidence or score from 0 to 1", "{0} 不是 0 到 1 之间的数"],
  ["no entry has the id or word {}", "没有编号或词语为 {0} 的词条"],
  ["no entry has the id {}", "没有编号为 {0} 的词条"],
  ["the lexicon has this entry already, as {}", "词库中已有这个词条，编号为 {0}"],
  ["{} is not in the lexicon, and the model cannot read it", "词库中没有 {0}，模型也读不懂它"],
  ["the queue has changed: that would now accept {}, not {}", "队列已有变化：现在会采纳 {0} 条，而不是 {1} 条"],
  ["the text holds half of a Unicode character", "文本中有不完整的 Unicode 字符"],
  // Models
  ["{} is no definition", "{0} 不是释义"],
  ["{}has no words", "其中没有词语"],
  ["the {} is in {}, {}this model{}", "这个模型读不懂它所用的语言（{1}）"],
  // Runs
  ["only the latest {} can be undone{}", "只能撤销最近一次整批改动"],
  ["{} is still being grown; wait for it to finish", "{0} 仍在处理中，请等它结束"],
  ["database or disk is full", "磁盘已满，改动没有保存"],
  ["database is locked", "词库正被其他程序占用，改动没有保存"],
  ["the request is larger than {} MB", "请求超过了 {0} MB"],
  // Files
  ["not {} text. Name the file's encoding{}", "不是 {0} 文本。请选择文件的编码。", "not {0} text. Choose the file's encoding."],
  ["the header has no column named {} (found: {}). To read another{}", "表头中没有 {0} 列（现有：{1}）", "the header has no column named {0} (found: {1})"],
  ["no column is named 'definition'. If {} is it{}", "没有释义列。{0} 是释义吗？", "no column is named 'definition'. Is it {0}?"],
  ["{} could each be the {}; choose one, as in{}", "{0} 都可能是 {1} 列，请只保留一个", "{0} could each be the {1}; rename all but one"],
  ["this could be the header or a row ({}). Put the header first{}", "分不清这是表头还是数据（{0}）。请把表头放在第一行", "this could be the header or a row ({0}). Put the header first"],
  ["--column gives one header to two columns", "同一列不能有两种用途", "one column cannot be read as two things"],
  ["--column {}: this column is required{}", "请选择 {0} 列", "choose the column of the {0}"],
  ["two columns are named {}; rename or remove one", "有两列都叫 {0}，请改名或删去一列"],
  ["an entry needs a word or id column (found: {})", "需要词语列或 id 列（现有：{0}）"],
  ["{} is empty; it needs a header row{}", "{0} 是空的，至少要有表头"],
  ["the name must end in {}", "无法从文件名看出格式：请用 .xlsx、.ods、.csv、.tsv、.jsonl 或 .txt"],
  ["name must be that of an uncompressed file{}", "请上传未压缩、带扩展名的文件", "the file must be uncompressed, and its name must end in its format, as in glossary.csv"],
  ["not a workbook that can be read ({}); save it again{}", "无法读取这个工作簿（{0}）。请另存为不带密码的 .xlsx"],
  ["cells outside the table are skipped: {}", "跳过了表格以外的单元格：{0}"],
  ["sheets skipped because they lack the header ({}): {}", "跳过了没有表头（{0}）的工作表：{1}"],
  ["sheets skipped because they are hidden: {}", "跳过了隐藏的工作表：{0}"],
  ["{} sheets have the columns, and all are read: {}", "{0} 个工作表都有所需的列，已全部读取：{1}"],
  // Rows
  ["no word", "没有词语"],
  ["no definition", "没有释义"],
  ["no word, definition or tree", "没有词语、释义或义原树"],
  ["{} cells under a header of {}; put quotes{}", "这一行有 {0} 格，表头只有 {1} 格。含分隔符的内容请加引号"],
  ["a quotation mark opens a cell and does not close it{}", "有一个引号没有闭合"],
  ["{} holds the spreadsheet error {}", "{0} 列是表格的错误值 {1}"],
  ["not JSON ({}); JSON Lines{}", "不是有效的 JSON（{0}）"],
  ["line {} gives other content for the same {}", "与第 {0} 行是同一词条，内容却不同"],
  ["the lexicon has id {} for {}; give this row another id", "编号 {0} 在词库中是 {1}，请给这一行另取编号"],
  ["the parent {} is no entry's id or word", "上位词 {0} 不在词库中"],
  ["the parent {} has several senses; name one by its id: {}", "上位词 {0} 有多个义项，请用编号指明：{1}"],
  ["{} of {} has also changed in the lexicon since this export; export again", "导出之后，词库中 {1} 的 {0} 也有改动，请重新导出"],
  ["another person has decided the {} of {} otherwise, and that stays", "别人已对 {1} 的 {0} 另有决定，以那个决定为准"],
  // What an export leaves out
  ["entries that wait for review", "待审词条"],
  ["entries with no tree", "没有义原树的词条"],
  ["links to parents", "上位词关系"],
  ["links to a parent that is not written, whose child is now {}", "指向未导出词条的上位词关系"],
  ["texts in other languages", "其他语言的文本"],
  ["cells of the column {}", "{0} 列的单元格"],
  ["statements of {}", "来源文件的其他陈述：{0}"],
  ["deprecations", "废弃标记"],
  ["ili links", "ILI 链接"],
  // Parts of the above
  ["the end", "结尾"],
  ["a sememe", "义原"],
  ["a role or '{'", "角色或 '{'"],
  ["';' or the end", "';' 或结尾"],
  ["',' or '}'", "',' 或 '}'"],
  ["':' or '}'", "':' 或 '}'"],
].map(([text, ...own]) => {
  const pattern = text.split("{}").map((piece) => piece.replace(/[.*+?^${}()|[\]\\]/g, "\\$&")).join("(.*?)");
  return [new RegExp(`^(.*?: )?${pattern}$`, "s"), own[chinese ? 0 : 1]];
});

const placed = (text) =>
  chinese ? text.replace(/, sheet (.+?)(?=, line|: |$)/, "，工作表 $1").replace(/, line (\d+)/, "，第 $1 行").replace(/: $/, "：") : text;

/** A message may start with its file and line. One that is not listed loses any advice about options. */
export function explained(message) {
  for (const [pattern, own] of MESSAGES) {
    const [, place = "", ...parts] = pattern.exec(message) ?? [];
    if (own && pattern.test(message)) return placed(place) + own.replace(/\{(\d)\}/g, (_, at) => explained(parts[at]));
  }
  return placed(message.replace(/[;.,] [^;.]* --[a-z].*$/s, ""));
}
