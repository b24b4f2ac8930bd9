// Browsing the gallery's people, and removing them.

import {get, json, post} from '../common/api.js';
import {Camera} from '../viewer/camera.js';
import {confirmLoss, dialog} from '../common/dialogs.js';
import {input, make, part, quoted} from '../common/dom.js';
import {Latest} from '../common/latest.js';
import {attempt, notify} from '../common/notices.js';
import {Pager} from '../common/pager.js';
import {currentScreen, screenChanged} from '../common/screens.js';
import {result, resultChanged} from '../search/search.js';
import {may, signedIn} from '../common/session.js';
import {loadPrint} from './stored-print.js';
import {printThumbnail} from './thumbnails.js';
import {Viewer} from '../viewer/viewer.js';
import {counted, minutiaCount, positionName} from '../common/words.js';

const TYPING_PAUSE_MS = 200;

const pager = new Pager(part('gallery-pager'), 'people', showPeople);
const viewer = new Viewer(part('stored-viewer'), new Camera());
const counting = new Latest(), viewing = new Latest();

async function showTotals() {
    const {name, people, prints} = await counting.run(signal => json(get('gallery', {}, {signal})));
    part('gallery-name').textContent = name;
    part('gallery-totals').textContent =
        `${counted(people, 'person', 'people')}, ${counted(prints, 'print')}`;
}

export function refreshGallery() {
    attempt(showTotals);
    if (currentScreen === 'gallery') pager.refresh();
}

/**
 * @param {Person} person
 * @param {ListedPrint} listed
 */
async function view(person, listed) {
    const scene = await viewing.run(signal => loadPrint(listed, signal));
    part('stored-title').replaceChildren(quoted(person.id));
    part('stored-facts').textContent = [
        positionName(listed.position), `print ${listed.print}`, `${Math.round(scene.ppi)} ppi`,
        minutiaCount(scene.minutiae.length)
    ].join(' · ');
    viewer.paint = pen => scene.minutiae.forEach(minutia => pen.minutia(minutia));
    viewer.show(scene);
    dialog('stored-dialog').showModal();
    viewer.fit();
}

/** @param {Person} person */
async function remove({id, prints}) {
    const wording = {
        title: 'Remove this person?',
        subject: id,
        consequence: `will be erased, with ${counted(prints.length, 'print')}. This cannot be undone.`,
        verb: 'Remove',
    };
    if (!await confirmLoss(wording, () => post('remove', {id}))) return;
    notify(`Removed ${id}.`);
    refreshGallery();
}

/** @param {Person} person */
function makeTile(person) {
    const {id, collection, metadata} = person;
    const prints = person.prints.map(
        listed => make(
            'button', {className: 'print', onclick: () => attempt(() => view(person, listed))},
            printThumbnail(listed), make('span', {}, positionName(listed.position))));
    const facts = [['collection', collection], ...Object.entries(metadata)].map(
        ([key, value]) => make('p', {className: 'muted'}, quoted(key), ': ', quoted(value)));
    const removal = make(
        'button', {className: 'quiet danger', ariaLabel: `Remove ${id}`, onclick: () => remove(person)},
        'Remove');
    return make(
        'li', {className: prints.length > 1 ? 'person wide' : 'person'},
        make('div', {className: 'about'}, make('h3', {}, quoted(id)), ...facts, may('erase') ? removal : ''),
        make('div', {className: 'prints'}, ...prints));
}

/** @param {Person[]} people */
function showPeople(people) {
    part('people').replaceChildren(...people.map(makeTile));
    part('people').parentElement?.scrollTo(0, 0);
    part('no-people').hidden = people.length > 0;
    part('no-people').textContent =
        input('prefix').value.trim() ? 'No id starts with that.' : 'Nobody is enrolled yet.';
}

export function startGallery() {
    let pause = 0;
    input('prefix').oninput = () => {
        clearTimeout(pause);
        pause = setTimeout(() => pager.restart({prefix: input('prefix').value.trim()}), TYPING_PAUSE_MS);
    };
    signedIn.on(refreshGallery);
    resultChanged.on(() => result && refreshGallery());
    screenChanged.on(() => currentScreen === 'gallery' && refreshGallery());
}
