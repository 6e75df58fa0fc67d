import { PagedColumn } from '../../src/shared/trace/paged-column';

// Tests have no types, and one that indexed a paged column would compare undefined with undefined, and pass.
const refusingIndexes = new Proxy(
  {},
  {
    get(target, key) {
      if (typeof key === 'string' && /^-?\d+$/.test(key)) throw new Error('A paged column is read with get(row).');
      return Reflect.get(target, key);
    },
  },
);

Object.setPrototypeOf(PagedColumn.prototype, refusingIndexes);
