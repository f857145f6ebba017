export { loadSource } from '../scripts/load-source.mjs';
