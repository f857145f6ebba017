/** Text that is already HTML. Only `html` makes it, so nothing from a transcript can become markup. */
export interface Markup {
  readonly markup: string;
}

type Content = Markup | string | number | false | undefined | readonly Content[];

function rendered(content: Content): string {
  if (content === false || content === undefined) return '';
  if (typeof content === 'number') return String(Number(content.toFixed(1)));
  if (typeof content === 'string') return content.replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
  return 'markup' in content ? content.markup : content.map(rendered).join('');
}

/** A template whose values are escaped, unless they came from `html` themselves. Numbers get at most one decimal. */
export function html(parts: TemplateStringsArray, ...values: Content[]): Markup {
  return { markup: parts.map((part, at) => part + rendered(values[at])).join('') };
}
