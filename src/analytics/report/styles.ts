import { html } from './html.ts';

/** The series colours follow Okabe and Ito's palette, which stays distinct under colour blindness. */
export const STYLES = html`<style>
:root {
  color-scheme: light dark;
  --page: #f5f6f8; --card: #fff; --text: #1b2129; --soft: #566170; --rule: #dfe3e8;
  --s0: #0072b2; --s1: #3c9ad1; --s2: #008f68; --s3: #bd8200; --s4: #bb6496; --s5: #c24e00; --s6: #828a94;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #101418; --card: #1a2027; --text: #e7ebf0; --soft: #a2adba; --rule: #313a45;
    --s0: #2b84c6; --s1: #7cc7f0; --s2: #20b58b; --s3: #edb33a; --s4: #d68db6; --s5: #ef7126; --s6: #79838f;
  }
}
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--text); font: 15px/1.45 system-ui, sans-serif; }
main { max-width: 1040px; margin: auto; padding: 28px 20px; display: grid; gap: 16px; grid-template-columns: 100%; }
h1 { margin: 0; font-size: 24px; }
h2 { margin: 0; font-size: 17px; }
p { margin: 2px 0 0; color: var(--soft); overflow-wrap: anywhere; }
section, .figures > div { background: var(--card); border: 1px solid var(--rule); border-radius: 10px; padding: 16px 20px; }
.figures, .pair { display: grid; gap: 16px; margin: 0; }
.figures { grid-template-columns: repeat(auto-fit, minmax(190px, 1fr)); }
.pair { grid-template-columns: repeat(auto-fit, minmax(min(420px, 100%), 1fr)); column-gap: 40px; align-items: start; }
dt, dd { margin: 0; color: var(--soft); font-size: 13px; }
dt + dd { color: var(--text); font-size: 26px; font-weight: 600; }
.wide { overflow-x: auto; margin-top: 12px; }
.chart { display: block; width: 100%; min-width: 640px; }
.chart text { fill: var(--soft); font-size: 12px; }
.chart line { stroke: var(--rule); }
rect { fill: currentColor; }
.chart rect { stroke: var(--card); stroke-width: 0.5; }
polyline { fill: none; stroke: currentColor; stroke-width: 2; stroke-linejoin: round; }
.legend { display: flex; flex-wrap: wrap; gap: 4px 20px; margin: 10px 0 0; padding: 0; list-style: none; font-size: 13px; }
.legend svg { margin-right: 6px; vertical-align: -1px; }
.s0 { color: var(--s0); } .s1 { color: var(--s1); } .s2 { color: var(--s2); } .s3 { color: var(--s3); }
.s4 { color: var(--s4); } .s5 { color: var(--s5); } .s6 { color: var(--s6); }
table { width: 100%; border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums; }
th, td { padding: 5px 0 5px 16px; border-bottom: 1px solid var(--rule); text-align: right; font-weight: 400; }
td { white-space: nowrap; }
section > .wide thead th { white-space: nowrap; }
td svg { display: block; width: min(420px, 36vw); height: 12px; margin-left: auto; }
thead th { color: var(--soft); }
thead th::first-letter { text-transform: uppercase; }
th:first-child { min-width: 7em; padding-left: 0; text-align: left; overflow-wrap: anywhere; }
summary { margin-top: 10px; color: var(--soft); font-size: 13px; cursor: pointer; }
footer { font-size: 13px; }
.advice li { margin-block: 0.75rem; }
.advice code { overflow-wrap: anywhere; }
</style>`;
