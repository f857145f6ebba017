import type { AdviceReport } from '../advice/advice.ts';
import { adviceIntro, adviceNotes, habitSentence, savingSentence } from '../advice/describe.ts';
import { html, type Markup } from './html.ts';
import { section } from './parts.ts';

export function adviceSection(report: AdviceReport): Markup {
  const items = report.advice.map(
    (item) =>
      html`<li><strong>${item.title}</strong><br>${savingSentence(item)} The catch: ${item.gives_up}<br><code>${item.command}</code></li>\n`,
  );
  const remarks = [...report.habits.map(habitSentence), ...adviceNotes(report)].map((text) => html`<p>${text}</p>`);
  return section('What to change', adviceIntro(report), html`<ol class="advice">${items}</ol>${remarks}`);
}
