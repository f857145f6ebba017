import { counted, dollars, percentOf, shortFigure } from '../../core/figures.ts';
import { total } from '../../core/lists.ts';
import type { Prices } from '../../cost/prices.ts';
import { type AdviceReport, adviceIntro, adviceNotes, habitSentence, savingSentence } from '../advice/advice.ts';
import { details, headline } from '../savings/describe.ts';
import type { SavingsSummary } from '../savings/summary.ts';
import type { PersonUsage } from '../team/people.ts';
import { type Request, requestCount } from '../usage/request.ts';
import { totalsOf } from '../usage/totals.ts';
import type { Explanation } from '../usage/why/explain.ts';
import { explanationTables, HOW_TRACED } from '../usage/why/tables.ts';
import { contextChart } from './context-chart.ts';
import { dataTable, figuresBehind, html, type Markup, section } from './html.ts';
import { savingsChart } from './savings-chart.ts';
import { spendChart } from './spend-chart.ts';
import { STYLES } from './styles.ts';

const LISTED_PEOPLE = 15;

interface ReportData {
  /** The names of those that have usage in the period. */
  hosts: string[];
  requests: readonly Request[];
  prices: Prices;
  explanation: Explanation;
  /** Grouped by rule. */
  savings: SavingsSummary;
  advice: AdviceReport;
  /** Where exports are included. */
  people?: PersonUsage[];
  /** What the figures leave out. */
  notes: string[];
}

function keyFigures({ requests, prices, explanation, savings, people }: ReportData): Markup {
  const { totalCost, totalTokens, cacheReadTokens, unpricedModels } = totalsOf(requests, prices);
  const sessions = new Set(requests.map(({ session }) => session)).size;
  const misses = explanation.cacheMisses;
  const missed = total(misses, (miss) => miss.requests);
  const { bill } = savings;
  const spent = `${counted(requestCount(requests), 'request')} in ${counted(sessions, 'session')}`;
  const figures = [
    [unpricedModels ? 'Spend, without unpriced models' : 'Spend at list prices', dollars(totalCost), spent],
    ['Tokens', shortFigure(totalTokens), `${percentOf(cacheReadTokens, totalTokens)}% read from the cache`],
    ['Lost to cache misses', dollars(total(misses, ({ cost }) => cost)), counted(missed, 'request')],
    bill?.paid_usd
      ? [
          `${bill.saved_usd < 0 ? 'Lost to' : 'Saved by'} Spillway, estimated`,
          dollars(Math.abs(bill.saved_usd)),
          `${Math.abs(bill.saved_pct)}% of the bill of ${counted(bill.sessions, 'session')}`,
        ]
      : [
          'Net tokens saved, estimated',
          shortFigure(savings.saved_tokens),
          `${counted(savings.shortened, 'result')} shortened`,
        ],
  ];
  const teamSaving = people && [
    'Net saving, estimated',
    dollars(total(people, ({ savedUsd }) => savedUsd)),
    counted(people.length, 'person', 'people'),
  ];
  const shown = teamSaving ? [...figures.slice(0, 2), teamSaving] : figures;
  const card = ([name, value, detail]: string[]): Markup =>
    html`<div><dt>${name}</dt><dd>${value}</dd><dd>${detail}</dd></div>`;
  return html`<dl class="figures">${shown.map(card)}</dl>`;
}

function spendSections({ requests, prices, explanation }: ReportData): (Markup | false)[] {
  const context = 'Tokens sent, request by request, in the costliest sessions. A drop is a compaction or a rewind.';
  const own = requests.filter(({ included }) => !included);
  return [
    section('Spend by day and cause', 'Days without use are left out.', spendChart(explanation.daily)),
    own.length > 0 && section('Context growth by session', context, contextChart(own, prices)),
  ];
}

function peopleSection(people: readonly PersonUsage[]): Markup {
  const rows = people
    .toReversed()
    .map(({ person, totalTokens, totalCost, savedUsd }) => [
      person,
      shortFigure(totalTokens),
      dollars(totalCost),
      dollars(savedUsd),
    ]);
  const head = ['person', 'tokens', 'cost', 'saved, estimated'];
  const everyone = rows.length > LISTED_PEOPLE && figuresBehind({ head, rows }, 'Show everyone');
  return section(
    'Spend by person',
    'The costliest first.',
    html`${dataTable({ head, rows: rows.slice(0, LISTED_PEOPLE) })}${everyone}`,
  );
}

function savingsSection(savings: SavingsSummary): Markup {
  if (savings.events === 0) {
    const about = 'Nothing is recorded for this period. "spillway replay" shows what past sessions would have saved.';
    return section('Savings', about, false);
  }
  const parts = details(savings).map((line) => html`<li>${line}</li>`);
  return section('Savings', headline(savings), html`<ul>${parts}</ul>${savingsChart(savings.groups ?? [])}`);
}

function costliestSection(explanation: Explanation): Markup {
  const { tools, commands, costliestCalls, cacheMisses } = explanationTables(explanation);
  const pair = html`<div class="pair">${dataTable(tools)}${dataTable(commands)}</div>`;
  return section('What cost the most', HOW_TRACED, html`${pair}${dataTable(costliestCalls)}${dataTable(cacheMisses)}`);
}

/** The whole report. It has no script, and its policy forbids loading anything. */
export function reportPage(data: ReportData): string {
  const { explanation, prices, savings, notes } = data;
  const [first, last] = [explanation.daily[0], explanation.daily.at(-1)];
  const hasOwn = data.requests.some(({ included }) => !included);
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Spillway report</title>
${STYLES}
</head>
<body><main>
<header><h1>Spillway report</h1>
${first && html`<p>${new Intl.ListFormat('en').format(data.hosts)} usage from ${first.date} to ${last?.date}</p>`}
${notes.map((note) => html`<p>${note}</p>`)}</header>
${keyFigures(data)}
${data.people && peopleSection(data.people)}
${hasOwn && adviceSection(data.advice)}
${first && spendSections(data)}
${(hasOwn || !data.people) && savingsSection(savings)}
${hasOwn && costliestSection(explanation)}
<footer><p>Costs are at API list prices of ${prices.date}, whatever your plan. Commands and paths on this page come from your transcripts; read it before you share it.</p></footer>
</main></body>
</html>
`.markup;
}

function adviceSection(report: AdviceReport): Markup {
  const items = report.advice.map(
    (item) =>
      html`<li><strong>${item.title}</strong><br>${savingSentence(item)} The catch: ${item.gives_up}<br><code>${item.command}</code></li>\n`,
  );
  const remarks = [...report.habits.map(habitSentence), ...adviceNotes(report)].map((text) => html`<p>${text}</p>`);
  return section('What to change', adviceIntro(report), html`<ol class="advice">${items}</ol>${remarks}`);
}
