const MODIFIERS =
  '(?:(?:export|default|pub(?:\\(\\w+\\))?|async|abstract|static|final|public|private|protected|internal|sealed|partial|readonly|override|open|data|suspend|unsafe|const|extern(?: "C")?|typedef) ){0,5}';
const KEYWORD =
  'function\\*?|class|interface|enum(?: class)?|struct|record|trait|impl|def|defp|defmodule|fn|func|fun|mod|module|namespace|type|macro_rules!';
const TYPE = '[\\w:.?[\\]]{1,80}(?<!:)(?:<[^()=]{0,120}>)?[*&?[\\]]{0,4}';
const STATEMENT =
  '(?:if|else|for|foreach|while|do|switch|case|catch|return|throw|new|delete|await|yield|using|lock|go|defer|assert|match|with|not|raise|synchronized ?\\()\\b';
const PARAMETER = `(?:[@[]\\w|(?:(?:const|final|this|out|ref|in|params|unsigned) )?${TYPE}(?:\\.\\.\\.)? +[*&]*\\w|void\\)|\\)|$)`;

/** Each captures the name. */
const DEFINITIONS = [
  `^\\s{0,12}${MODIFIERS}(?:${KEYWORD})(?:<[^()]{0,80}?>)? (?:\\([^)]{1,80}\\) )?([\\w$:.]+)(?:$|[<([:{;?!]| [({:<=]| (?:struct|interface|func|extends|implements|for|final|do|[\\w.[\\]]+$))`,
  '^(?:export const |(?:module\\.)?exports\\.)([\\w$]+)',
  '^(?:const |let |var )?([\\w$.]{1,120})(?:: [^=]{1,120})? = (?:async )?(?:function\\b|\\([^()]*\\)[^=]{1,120}=>|[\\w$]+ =>)',
  '^(?:model|message|service) (\\w+) \\{',
  '^(?:CREATE|create) (?:\\w+ ){0,3}?(?:TABLE|VIEW|FUNCTION|table|view|function) (?:IF NOT EXISTS |if not exists )?["`]?([\\w.]+)',
  // A function of C, C++, Java or C# is known by the types before its name and its first parameter's.
  `^\\s{0,12}(?!${STATEMENT})(?:(?:${TYPE}|<[^()]{1,80}>) ){1,6}[*&]{0,2}([\\w:~]{1,120}(?:<[\\w, ]{1,40}>)?)\\(${PARAMETER}`,
  '^(\\w[\\w<>]{0,80}::~?\\w{1,80})\\(',
  `^\\s{1,8}${MODIFIERS}(?:[gs]et )?(?!${STATEMENT}|function)([\\w$#]{1,80})(?:<[^()]{1,80}>)?\\([^'"()]*\\)(?::[^=]{1,120}| const)? \\{$`,
].map((source) => new RegExp(source));

/** The name that a line of source defines, if it does. */
export function definedName(text: string): string | undefined {
  return DEFINITIONS.find((pattern) => pattern.test(text))?.exec(text)?.[1];
}
