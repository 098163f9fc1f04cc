import './shell/no-eval';
import './styles.css';
import { render } from 'preact';
import { App } from './shell/app';

render(<App />, document.body.appendChild(document.createElement('main')));
