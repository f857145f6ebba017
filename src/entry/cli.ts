import { main } from '../cli/main.ts';
import { makeCli } from './tables/commands.ts';
import { HOSTS } from './tables/hosts.ts';

void main(process.argv.slice(2), makeCli, HOSTS).then((status) => {
  process.exitCode = status;
});
