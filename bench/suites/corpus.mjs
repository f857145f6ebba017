// What previews keep of the outputs of generated projects that come with this repository.
import { casesIn } from '../cases.mjs';
import { comparer } from '../needles.mjs';

const SETS = {
  corpus: 'the corpus',
  collected: 'further outputs, used in writing the rules',
  'further-tools': 'outputs of tools that the rules were not written for',
};

export async function run() {
  const compare = await comparer();
  for (const [folder, about] of Object.entries(SETS)) await compare(`bench/${folder}: ${about}`, casesIn(folder));
}
