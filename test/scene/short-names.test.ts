import { expect, test } from 'vitest';
import { shortName, shortNameOf, shortNames } from '../../src/shared/text/short-names';

test.each([
  ['void lib::detail::sweep<float, 512, lib::Plus<float> >(int, float const*)', 'sweep'],
  ['void lib::(anonymous namespace)::gather<(Layout)0>(long*)', 'gather'],
  ['void lib::apply<4, lib::negate(Iter&)::{lambda()#2}::operator()() const::{lambda(float)#1}>(int)', 'apply'],
  ['md::PairLJ::compute(int, int)', 'PairLJ::compute'],
  ['std::vector<int, std::allocator<int> >::operator[](unsigned long) const', 'vector::operator[]'],
  ['bool Grid::operator<(Grid const&) const', 'Grid::operator<'],
  ['main::{lambda(int)#1}::operator()(int) const', 'lambda::operator()'],
  ['_Z12relax_kernelPKfPfii', 'relax_kernel'],
  ['_ZN2md6PairLJ7computeEii', 'PairLJ::compute'],
  ['enumerate(DataLoader)#_SingleProcessDataLoaderIter.__next__', 'DataLoader.__next__'],
  ['Optimizer.step#AdamW.step', 'AdamW.step'],
  ['__solver_MOD_relax', 'relax'],
  ['site-packages/model/layers/linear.py(557): forward', 'linear.forward'],
  ['torch/cuda/__init__.py(975): synchronize', 'cuda.synchronize'],
  ['<built-in method view of Tensor object at 0x7f8fee516b20>', 'Tensor.view'],
  ['!$omp for @/home/me/src/relax.c:175', '!$omp for @relax.c:175'],
])('%s is %s', (name, short) => expect(shortName(name)).toBe(short));

test.each([
  'MPI_Allreduce',
  'aten::mm',
  'step(12)',
  'first pass(coarse grid)',
  'solve(coarse)twice',
  'Memcpy HtoD (Pageable -> Device)',
  'a<b',
  '_Z',
  '',
])('"%s" stays as it is', (name) => expect(shortName(name)).toBe(name));

test('names that would read the same keep a word that differs', () => {
  const names = [
    'void lib::each<4, lib::Add<float> >(int)',
    'void lib::each<4, lib::Multiply<float> >(int)',
    'a/layer.py(10): forward',
    'a/layer.py(80): forward',
  ];
  expect(shortNames([...names, names[0]].map((name) => ({ name })))).toEqual([
    'each<Add>',
    'each<Multiply>',
    'layer.forward (10)',
    'layer.forward (80)',
    'each<Add>',
  ]);
});

test('one short name among thousands is that of the whole list', () => {
  const spellings = [
    (n) => `void lib::each_${n}<4, lib::Add<float> >(int)`,
    (n) => `void lib::each<int>_${n}(lib::Multiply)`,
    (n) => `each_${n}`,
    (n) => `_Z${`each_${n}`.length}each_${n}Pf`,
    (n) => `a/layer.py(${n}): forward_${n % 7}`,
    (n) => `lib::Grid${n % 50}::operator+(Vector${n})`,
    (n) => `lib::Outer${n}::{lambda(int)#1}`,
  ];
  const regions = Array.from({ length: 300 }, (_, n) => spellings.map((spell) => ({ name: spell(n) }))).flat();
  const all = shortNames([...regions]);
  for (let region = 0; region < regions.length; region += 97)
    expect(shortNameOf([...regions], region)).toBe(all[region]);
});
