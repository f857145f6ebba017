import { choice, flag, lever, userOnly, whole } from '../setting.ts';

export const BUDGET_RANGE = [1000, 1_000_000] as const;

export const CHECKPOINT_SETTINGS = {
  'checkpoints.enabled': lever(
    flag(true, 'At each compaction, store every call, add notes to the summary and write a checkpoint.'),
    false,
  ),
  'checkpoints.contract': lever(flag(true, 'Tell the summariser what it must keep.'), false),
  'checkpoints.fork': lever(
    choice(
      ['never', 'warm', 'always'],
      'When a fork of the session writes the checkpoint. `warm`: only while it can read the prompt cache.',
    ),
    'never',
  ),
  'checkpoints.budget': whole(150_000, BUDGET_RANGE[0], 'The most tokens that a rehydrate reads.', BUDGET_RANGE[1]),
  autoRehydrate: lever(
    choice(['off', 'after-save', 'always'], 'After which compactions the checkpoint and its files are read unasked.'),
    'off',
  ),
  suggestFrom: userOnly(whole(0, -1, 'The context size from which a save is offered. 0 or -1: never.')),
  suggestTo: userOnly(whole(0, 0, 'From `suggestFrom` up to this size, the offer waits for a commit or the like.')),
};
