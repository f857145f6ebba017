import { isOwnTool, mayReadStore } from '../artifacts/store-names.ts';
import type { Runtime } from '../config/runtime.ts';
import type { HookEvent } from '../core/events.ts';
import { fingerprint } from '../core/fingerprint.ts';
import { artifactsFolder } from '../store/layout.ts';

/** Whether a session is one of the random share that `holdout` leaves untouched. The same id always gives the same answer. */
export function isHeldOut(session: string, { settings }: Runtime): boolean {
  return Number.parseInt(fingerprint(session).slice(8), 16) / 2 ** 32 < settings.holdout;
}

/** The cheap test that lets most calls through before any rule is loaded. */
export function needsWork(event: HookEvent, runtime: Runtime): boolean {
  const { settings, home } = runtime;
  // What was stored before Spillway was turned off still goes with a session that the host has not saved.
  if (!settings.enabled) return event.kind === 'session-end';
  if (isHeldOut(event.origin.session, runtime)) return event.kind === 'session-start';
  if (event.kind === 'before-tool') {
    const mayRewrite = settings.execRewriteUnchecked || event.can.rewrite === 'any';
    if (!mayRewrite || settings.execRewriteBackend === 'off' || event.background) return false;
    // RTK would shorten the lines that a `grep` or `cat` of an artifact's file is fetching back.
    return !mayReadStore(event.command, artifactsFolder(home));
  }
  if (event.kind !== 'after-tool') return true;
  const { toolName, subject, text } = event.result;
  return text.length >= settings.minReduceChars || isOwnTool(toolName) || mayReadStore(subject, artifactsFolder(home));
}
