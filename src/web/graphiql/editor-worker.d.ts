/** Monaco ships this module without types. */
declare module 'monaco-editor/editor/editor.worker.js' {
  export function initialize(create: (context: never, data: never) => object): void;
}
