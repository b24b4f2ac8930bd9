// Starts the page: who is signed in, and the screens that their role allows.

import {auditScreen} from './admin/audit.js';
import {tokensScreen} from './admin/tokens.js';
import {usersScreen} from './admin/users.js';
import {caseScreen} from './cases/case.js';
import {casesScreen, marksScreen} from './cases/finding.js';
import {homeScreen} from './cases/home.js';
import {imageScreen} from './cases/image.js';
import {linksScreen} from './cases/links.js';
import {reviewsScreen} from './cases/reviews.js';
import {button, link, QUIET, tag} from './common/controls.js';
import {fill, part, quoted} from './common/dom.js';
import {startDropping} from './common/files.js';
import {startRouter} from './common/router.js';
import {changePassword, may, ownName, session, signOut, startSession} from './common/session.js';
import {showShortcuts, startShortcuts} from './common/shortcuts.js';
import {analysisScreen} from './marks/analysis.js';
import {comparisonScreen} from './marks/comparison.js';
import {conclusionsScreen} from './marks/conclusions.js';
import {intakeScreen} from './people/intake.js';
import {peopleScreen, personScreen} from './people/people.js';
import {fileSearchScreen} from './search/file-search.js';

/** @type {[address: string, right: string, screen: import('./common/router.js').Screen, section?: string][]} */
const SCREENS = [
    ['home', 'examine', homeScreen, 'Home'],
    ['cases', 'cases', casesScreen, 'Cases'],
    ['cases/N', 'cases', caseScreen],
    ['cases/N/images/N', 'cases', imageScreen],
    ['marks', 'cases', marksScreen, 'Marks'],
    [
        'marks/N',
        'cases',
        visit => (may('examine') ? analysisScreen(visit) : conclusionsScreen(visit)),
    ],
    ['marks/N/comparison', 'examine', comparisonScreen],
    ['marks/N/conclusions', 'cases', conclusionsScreen],
    ['verification', 'examine', reviewsScreen, 'Verification'],
    ['links', 'cases', linksScreen, 'Links'],
    ['people', 'people', peopleScreen, 'People'],
    ['people/card', 'people', personScreen],
    ['intake', 'enroll', intakeScreen, 'Intake'],
    ['search', 'search', fileSearchScreen, 'Quick search'],
    ['users', 'manage', usersScreen, 'Users'],
    ['tokens', 'manage', tokensScreen, 'Tokens'],
    ['audit', 'manage', auditScreen, 'Audit log'],
];

startDropping();
startShortcuts();
await startSession();

const allowed = SCREENS.filter(([, right]) => may(right));
fill(
    part('sections'),
    ...allowed.map(([address, , , section]) => section && link(address, section)),
);
fill(
    part('account'),
    quoted(ownName()),
    tag(session.named ? session.role : 'shared token'),
    button('Keys', showShortcuts, {...QUIET, title: 'Keyboard shortcuts (?)'}),
    session.kind === 'user' && button('Password', changePassword, QUIET),
    button('Sign out', signOut, QUIET),
);
part('version').textContent = `Whorl ${session.version}`;
part('app').hidden = false;

const [[first]] = allowed;
part('brand').setAttribute('href', `#/${first}`);
if (location.hash.length <= '#/'.length) history.replaceState(null, '', `#/${first}`);
startRouter(Object.fromEntries(allowed.map(([address, , screen]) => [address, screen])));
