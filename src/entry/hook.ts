import { isDisabled, spillwayHome } from '../config/home.ts';
import { useCompiledCode } from '../store/compiled-code.ts';

async function main({ env, argv }: NodeJS.Process): Promise<void> {
  if (isDisabled(env)) return;
  const saveCompiledCode = useCompiledCode(spillwayHome(env));
  const { answerHook } = await import('./stages/command-hook.ts');
  await answerHook(argv[2] ?? '', env);
  saveCompiledCode();
}

main(process).catch(() => {
  // The host has stopped listening or the cache cannot be written, and a non-zero status would be shown as an error.
});
