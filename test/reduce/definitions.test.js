import { expect, test } from 'vitest';
import { definedName } from '../../src/reduce/shapes/definitions.ts';

test.each([
  ['exports.total = [', 'total'],
  ['const total = async (cart, rate) => {', 'total'],
  ['const total: Sum = (cart: Cart): number => {', 'total'],
  ['Cart.prototype.total = function () {', 'Cart.prototype.total'],
  ['let total = cart => cart.sum;', 'total'],
  ['message Order {', 'Order'],
  ['CREATE TABLE IF NOT EXISTS "orders" (', 'orders'],
  ['create or replace view shop.totals as', 'shop.totals'],
  ['const total = (price + tax) * quantity;', undefined],
  ['  const inner = () => {', undefined],
  ['service nginx start', undefined],
])('%s defines %s', (line, name) => {
  expect(definedName(line)).toBe(name);
});
