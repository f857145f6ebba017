// Real time plus the jumps that a scenario asks for. Mods share it through mods/clock, and their timers fire in order during a jump.
import { setTimeout as sleep } from 'node:timers/promises';

const ARMING_MS = 300; // real time for a mod to set its timers before a jump
const SETTLE_MS = 3000; // the longest that a jump waits for a fired timer's work to set the next one
const LONG_POLL_MS = 500_000;

export function createClock() {
  const timers = new Set();
  const jumps = [{ realTime: 0, offset: 0 }];
  let timersSet = 0;
  const now = () => Date.now() + jumps.at(-1).offset;
  const jumpTo = (time) => time > now() && jumps.push({ realTime: Date.now(), offset: time - Date.now() });
  const fireDue = () => {
    for (const timer of timers) if (timer.at <= now()) timer.fire();
  };
  const nextDue = () => Math.min(...[...timers].map((timer) => timer.at));
  setInterval(fireDue, 20).unref();

  async function advance(ms) {
    const end = now() + ms;
    if (ms >= 60_000) await sleep(ARMING_MS);
    for (let due = nextDue(); due <= end; due = nextDue()) {
      const [before, deadline] = [timersSet, Date.now() + SETTLE_MS];
      jumpTo(due);
      fireDue();
      while (timersSet === before && Date.now() < deadline) await sleep(20);
    }
    jumpTo(end);
  }

  /** Answers the clock mod: the time, after waiting `until` then if asked, and the offset that held at `realTime`. */
  async function serve({ until, realTime = 0 }, res) {
    if (until) {
      await new Promise((done) => {
        const timer = {
          at: until,
          fire: () => {
            timers.delete(timer);
            done();
          },
        };
        timers.add(timer);
        timersSet += 1;
        res.on('close', timer.fire);
        setTimeout(timer.fire, LONG_POLL_MS).unref();
      });
    }
    return { now: now(), offsetThen: jumps.findLast((jump) => jump.realTime <= realTime).offset };
  }
  return { now, advance, serve };
}
