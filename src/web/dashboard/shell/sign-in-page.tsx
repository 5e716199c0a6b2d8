import { useEffect, type ReactElement } from 'react';
import { SignInForm, useStanding } from '../../sign-in/controls.js';
import type { SignIn } from '../../sign-in/sign-in.js';

/** What stands in place of the views until the caller has been admitted. */
export function SignInPage({ signIn }: { readonly signIn: SignIn }): ReactElement {
  const { phase, notice, signOnUrl } = useStanding(signIn);
  const isAsking = phase === 'refused' || (phase === 'unknown' && notice !== '');
  useEffect(() => {
    document.title = isAsking ? 'Sign in · gpugraph' : 'gpugraph';
  }, [isAsking]);
  if (!isAsking) return <p className="empty">Connecting…</p>;
  return (
    <section className="panel sign-in">
      <h1>Sign in</h1>
      {signOnUrl === null ? (
        <p>
          You will see what your token may list. Make one with <code>kubectl create token ACCOUNT</code>. It is kept
          only until this page closes.
        </p>
      ) : (
        <p>You will see what Kubernetes lets your account list.</p>
      )}
      <SignInForm signIn={signIn} />
    </section>
  );
}
