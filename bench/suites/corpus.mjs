// What previews keep of the outputs of generated projects that come with this repository.
import { casesIn, GENERATED_SETS } from '../cases.mjs';
import { comparer } from '../needles.mjs';

export async function run() {
  const compare = await comparer();
  for (const [folder, about] of Object.entries(GENERATED_SETS))
    await compare(`bench/${folder}: ${about}`, casesIn(folder));
}
