import { useSyncExternalStore, type ReactElement, type ReactNode, type SubmitEvent } from 'react';
import type { SignIn, Standing } from './sign-in.js';

interface Props {
  readonly signIn: SignIn;
}

export function useStanding(signIn: SignIn): Standing {
  return useSyncExternalStore(signIn.subscribe, signIn.current);
}

/** The ways in. A pasted token is kept in memory alone, and so is gone with the page. */
export function SignInForm({ signIn }: Props): ReactElement {
  const { notice, signOnUrl } = useStanding(signIn);

  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const text = new FormData(event.currentTarget).get('token') as string;
    // The next token would otherwise be pasted onto the end of this one.
    event.currentTarget.reset();
    signIn.enter(text.trim().replace(/^Bearer\s+/i, ''));
  }

  return (
    <form className="token" onSubmit={submit}>
      {signOnUrl !== null && (
        <button type="button" className="primary sign-on" autoFocus onClick={() => void signIn.signOn()}>
          Sign in
        </button>
      )}
      <label htmlFor="token">{signOnUrl === null ? 'Token' : 'Or a Kubernetes token'}</label>
      <input
        id="token"
        name="token"
        type="password"
        autoComplete="off"
        autoFocus={signOnUrl === null}
        pattern="[ -~]*"
        placeholder="kubectl create token …"
      />
      <button type="submit" className={signOnUrl === null ? 'primary' : undefined}>
        Use token
      </button>
      <span role="status">{notice || (signOnUrl === null && 'This gateway needs a Kubernetes token')}</span>
    </form>
  );
}

/** The user's name, and the way out. It is nothing where the gateway checks nobody. */
export function Account({ signIn }: Props): ReactNode {
  const { phase, user } = useStanding(signIn);
  if (phase !== 'admitted' || user === null) return null;
  return (
    <span className="account">
      <span className="account-name" title={user}>
        {shortName(user)}
      </span>
      <button onClick={() => void signIn.signOut()}>Sign out</button>
    </span>
  );
}

/** Without the prefix that all of an issuer's users, or all service accounts, share. */
function shortName(user: string): string {
  return user.replace(/^(https?:[^#]*#|system:serviceaccount:)/, '');
}
