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

type Cell = string | Markup;

export function section(title: string, about: string, body: Markup | false): Markup {
  return html`<section><h2>${title}</h2><p>${about}</p>${body}</section>\n`;
}

/** The first cell of each row names it. A table with no rows is left out. */
export function dataTable({ head, rows }: { head: readonly string[]; rows: readonly Cell[][] }): Markup {
  if (rows.length === 0) return html``;
  const line = ([name, ...cells]: Cell[]): Markup =>
    html`<tr><th scope="row">${name}</th>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>\n`;
  return html`<div class="wide"><table>
<thead><tr>${head.map((name) => html`<th scope="col">${name}</th>`)}</tr></thead>
<tbody>${rows.map(line)}</tbody></table></div>`;
}

/** A chart's figures, for those who cannot see it or want the numbers. */
export function figuresBehind(table: Parameters<typeof dataTable>[0], summary: string = 'Show as a table'): Markup {
  return html`<details><summary>${summary}</summary>${dataTable(table)}</details>`;
}

export function legend(entries: readonly { swatch: Markup; label: string }[]): Markup {
  return html`<ul class="legend">${entries.map(({ swatch, label }) => html`<li>${swatch}${label}</li>`)}</ul>`;
}
