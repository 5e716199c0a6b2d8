import './styles/theme.css';
import './styles/shell.css';
import './styles/parts.css';
import './styles/controls.css';
import './styles/figures.css';
import './styles/map.css';
import './styles/health.css';
import { createRoot } from 'react-dom/client';
import { SignIn } from '../sign-in/sign-in.js';
import { App } from './shell/app.js';
import { applyTheme, savedTheme } from './shell/theme.js';

const signIn = new SignIn('');
signIn.enter('');
applyTheme(savedTheme());
createRoot(document.getElementById('root') ?? document.body).render(<App signIn={signIn} />);
