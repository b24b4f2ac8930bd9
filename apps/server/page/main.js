// Starts the page. Listeners hear a signal in the order of these calls.

import {startCandidates} from './candidates.js';
import {startComparison} from './comparison.js';
import {hasUnrecordedNote, startDecisions} from './decisions.js';
import {startDerived} from './derived.js';
import {startDialogs} from './dialogs.js';
import {button} from './dom.js';
import {startDropping} from './dropping.js';
import {startEditor} from './editor.js';
import {enrolling, startEnrolment} from './enrolment.js';
import {startFilters} from './filters.js';
import {startGallery} from './gallery.js';
import {startKeeping} from './keeping.js';
import {latent} from './latent.js';
import {startMarks} from './marks.js';
import {startMarkupPanel} from './markup-panel.js';
import {mayDiscard, pickLatent, startOpening} from './opening.js';
import {startReport} from './report.js';
import {startResolution} from './resolution.js';
import {saveEfs, startSaving} from './saving.js';
import {startScreens} from './screens.js';
import {search, startSearch} from './search.js';
import {signOut, startSession} from './session.js';
import {addShortcuts, showHelp, startShortcuts} from './shortcuts.js';
import {startSteering} from './steering.js';
import {startUnsolved} from './unsolved.js';
import {addViewShortcuts} from './view-bar.js';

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
