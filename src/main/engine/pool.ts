// Loaded when the first thread starts. An `import()` of the package itself would start Node's loader of ES modules.
export { Piscina } from 'piscina';
