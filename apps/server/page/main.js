// Starts the page. Listeners hear a signal in the order of these calls.

import {startCandidates} from './search/candidates.js';
import {startComparison} from './search/comparison.js';
import {hasUnrecordedNote, startDecisions} from './search/decisions.js';
import {startDerived} from './latent/derived.js';
import {startDialogs} from './common/dialogs.js';
import {button} from './common/dom.js';
import {startDropping} from './dropping.js';
import {startEditor} from './latent/editor.js';
import {enrolling, startEnrolment} from './gallery/enrolment.js';
import {startFilters} from './search/filters.js';
import {startGallery} from './gallery/gallery.js';
import {startKeeping} from './latent/keeping.js';
import {latent} from './latent/latent.js';
import {startMarks} from './latent/marks.js';
import {startMarkupPanel} from './latent/markup-panel.js';
import {mayDiscard, pickLatent, startOpening} from './latent/opening.js';
import {startReport} from './search/report.js';
import {startResolution} from './latent/resolution.js';
import {saveEfs, startSaving} from './latent/saving.js';
import {startScreens} from './common/screens.js';
import {search, startSearch} from './search/search.js';
import {signOut, startSession} from './common/session.js';
import {addShortcuts, showHelp, startShortcuts} from './common/shortcuts.js';
import {startSteering} from './latent/steering.js';
import {startUnsolved} from './gallery/unsolved.js';
import {addViewShortcuts} from './viewer/view-bar.js';

/** @param {BeforeUnloadEvent} event */
function warnOfLoss(event) {
    if (latent?.unsaved || enrolling || hasUnrecordedNote()) event.preventDefault();
}

startSession();
startDialogs();
startShortcuts();
startDerived();
startMarks();
startEditor();
startMarkupPanel();
startResolution();
startSteering();
startOpening();
startSaving();
startKeeping();
startSearch();
startFilters();
startCandidates();
startComparison();
startDecisions();
startReport();
startUnsolved();
startGallery();
startEnrolment();
startDropping();
startScreens();

addViewShortcuts();
addShortcuts('Anywhere', [
    {does: 'Open a latent', keys: {'Ctrl+O': pickLatent}},
    {does: 'Save as EFS', keys: {'Ctrl+S': saveEfs}},
    {does: 'Search', keys: {'Ctrl+Enter': search}},
    {does: 'This list', keys: {'?': showHelp}},
]);

addEventListener('beforeunload', warnOfLoss);
button('sign-out').onclick = async () => {
    if (!await mayDiscard()) return;
    removeEventListener('beforeunload', warnOfLoss);
    signOut();
};
