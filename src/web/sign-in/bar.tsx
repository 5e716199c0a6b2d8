import type { ReactNode } from 'react';
import { Account, SignInForm, useStanding } from './controls.js';
import type { SignIn } from './sign-in.js';

/** The strip above GraphiQL. It says "Signed in" only while the gateway's last answer did. */
export function SignInBar({ signIn }: { readonly signIn: SignIn }): ReactNode {
  const { phase, user, notice } = useStanding(signIn);
  if (phase === 'unknown' && notice === '') return <p className="token">Connecting…</p>;
  if (phase !== 'admitted') return <SignInForm signIn={signIn} />;
  if (user === null) return null;
  return (
    <div className="token">
      <span>{notice === '' ? 'Signed in as' : `${notice} You were last known as`}</span>
      <Account signIn={signIn} />
    </div>
  );
}
