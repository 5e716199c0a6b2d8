/** The gateway names variables and input fields, which someone who fills in a form has never seen. */
const REWORDINGS: readonly (readonly [RegExp, string])[] = [
  [/^Variable "\$\w+" got invalid value .*? at "[\w.]+"; /s, ''],
  [
    /^"tolerations\[\d+\]\.operator" must be Exists when there is no key.*/s,
    'A tolerated taint with a value needs a key.',
  ],
  [/^"tolerations\[\d+\]\.(\w+)"/, 'The $1 of a tolerated taint'],
  [/^"tolerations"/, '“Tolerated taints”'],
  [/^"resources(\[\d+\]\.\w+)?"/, '“Other resources”'],
  [/put (".*") in "families"\.$/, 'choose $1 under Model.'],
];

/** An error or a warning of the gateway's, in the words of the dashboard's forms. */
export function inFormWords(message: string): string {
  return REWORDINGS.reduce((text, [pattern, words]) => text.replace(pattern, words), message);
}
