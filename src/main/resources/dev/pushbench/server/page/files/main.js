// Opens the page's three panels once the server has let this tab in.

import { address } from './api.js';
import { openChat } from './chat.js';
import { byId } from './dom.js';
import { openRace } from './race/panel.js';
import { watchServer } from './server-watch.js';
import { signIn } from './sign-in.js';

const info = await signIn();
byId('engine').textContent = info.pushbench.engine;
byId('panels').hidden = false;
for (const link of document.querySelectorAll('a')) {
  link.href = address(link.href).href;
}
openRace();
openChat();
watchServer();
