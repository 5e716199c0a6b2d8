import { useEffect, useEffectEvent, useState, type ReactElement, type ReactNode } from 'react';
import { useOwnNamespaces, useScope } from '../fleet.js';
import { REFRESH_MS, useRefreshed } from '../gateway/hooks.js';
import { CardKindsDocument } from '../generated/operations.js';
import { setParams, useParams } from '../navigation.js';
import { choiceOf } from '../routes.js';

// But for `Select` and `SegmentButtons`, each control shows and sets the URL parameter `name`.

interface Control {
  readonly name: string;
  readonly label: string;
}

/** By value, the words for each choice. The first is the default. */
type Choices<Value extends string = string> = Readonly<Record<Value, string>>;

interface SelectProps<Value extends string> {
  readonly label: string;
  readonly choices: Choices<Value>;
  readonly value: Value;
  readonly onChange: (value: Value) => void;
}

export function Select<Value extends string>({ label, choices, value, onChange }: SelectProps<Value>): ReactElement {
  return (
    <select aria-label={label} title={label} value={value} onChange={({ target }) => onChange(target.value as Value)}>
      {Object.entries<string>(choices).map(([choice, text]) => (
        <option key={choice} value={choice}>
          {text}
        </option>
      ))}
    </select>
  );
}

function useChoice(name: string, choices: Choices): [string, (value: string) => void] {
  const value = choiceOf(choices, useParams()[name]);
  return [value, (next) => setParams({ [name]: next === choiceOf(choices) ? undefined : next })];
}

/** The words of choices that each stand for more, such as a filter. */
export function textsOf(choices: Readonly<Record<string, { readonly text: string }>>): Choices {
  return Object.fromEntries(Object.entries(choices).map(([value, { text }]) => [value, text]));
}

export function Dropdown({ name, label, choices }: Control & { readonly choices: Choices }): ReactElement {
  const [value, choose] = useChoice(name, choices);
  return <Select label={label} choices={choices} value={value} onChange={choose} />;
}

export function Segments({ name, label, choices }: Control & { readonly choices: Choices }): ReactElement {
  const [value, choose] = useChoice(name, choices);
  return <SegmentButtons label={label} choices={choices} value={value} onChange={choose} />;
}

export function SegmentButtons({ label, choices, value, onChange }: SelectProps<string>): ReactElement {
  return (
    <div role="group" aria-label={label} className="segments">
      {Object.entries(choices).map(([choice, text]) => (
        <button key={choice} aria-pressed={choice === value} onClick={() => onChange(choice)}>
          {text}
        </button>
      ))}
    </div>
  );
}

/** Offers families. A `model` in the URL is shown as one more choice, until another is made. */
export function ModelPicker(): ReactElement {
  const { withNodes: clusters } = useScope();
  const { family, model } = useParams();
  const { data } = useRefreshed(CardKindsDocument, { by: 'FAMILY', filter: { clusters } }, REFRESH_MS.history);
  // A model can be spelt like a family, and yet stand for fewer cards.
  const exact = family === undefined && model !== undefined ? `${model} (this model only)` : undefined;
  const value = family ?? exact ?? '';
  const families = data?.capacityBy?.flatMap(({ key }) => key ?? []) ?? [];
  return (
    <Select
      label="Model"
      choices={choicesOf('Any model', [...families, value])}
      value={value}
      onChange={(next) => setParams({ family: next, model: undefined })}
    />
  );
}

/** Some names, after the choice of all. Give the name in the URL too, since it filters even if it is unknown. */
export function choicesOf(all: string, names: readonly string[]): Choices {
  return Object.fromEntries(['', ...names].map((name) => [name, name || all]));
}

const TYPING_PAUSE_MS = 250;

export function TextFilter({ name, label, hint = label }: Control & { readonly hint?: string }): ReactElement {
  const value = useParams()[name] ?? '';
  const [text, setText] = useState(value);
  const isApplied = text.trim() === value;
  const follow = useEffectEvent(() => isApplied || setText(value));
  useEffect(() => void follow(), [value]);
  useEffect(() => {
    if (isApplied) return undefined;
    const timer = setTimeout(() => setParams({ [name]: text.trim() }), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [name, text, isApplied]);
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={hint}
      spellCheck={false}
      value={text}
      onChange={({ target }) => setText(target.value)}
    />
  );
}

export function SelectorFilter(): ReactElement {
  return <TextFilter name="selector" label="Label selector" hint="Labels, as in zone=a" />;
}

/** Offers a tenant their namespaces. Anyone whose namespaces are not known types one. */
export function NamespacePicker(): ReactElement {
  const own = useOwnNamespaces();
  const { namespace = '' } = useParams();
  if (own === null) return <TextFilter name="namespace" label="Namespace" />;
  return (
    <Select
      label="Namespace"
      choices={choicesOf('All your namespaces', [...own, namespace])}
      value={namespace}
      onChange={(next) => setParams({ namespace: next })}
    />
  );
}

/** For a view that has no filters of its own. Only a tenant needs it, to name a namespace that has not been found. */
export function NamespaceFilter(): ReactNode {
  const { seesAllPods } = useScope();
  const { namespace } = useParams();
  return (!seesAllPods || namespace !== undefined) && <NamespacePicker />;
}
