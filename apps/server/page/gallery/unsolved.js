// The latents that the gallery keeps.

import {make, part, quoted} from '../common/dom.js';
import {notify} from '../common/notices.js';
import {openKept} from '../latent/opening.js';
import {Pager} from '../common/pager.js';
import {currentScreen, screenChanged} from '../common/screens.js';
import {counted, minute} from '../common/words.js';

/** @param {LatentSearch} [searched] The search of unsolved latents that followed a change. */
export function announceLeads(searched) {
    const {new_hits, error} = searched ?? {};
    if (error) notify(`The unsolved latents were not searched: ${error.message}`, 'warning');
    else if (new_hits) notify('A new lead is waiting under Unsolved.', 'warning');
}

/** @param {KeptLatent} kept */
function state({solved, id, standing, waiting_hits}) {
    if (standing === 'disputed') return [make('span', {className: 'tag caution'}, 'in dispute')];
    if (solved) {
        const className = standing === 'verified' ? 'tag identification' : 'tag';
        const text = standing === 'unverified' ? 'solved, not verified' : 'solved';
        return [make('span', {className}, text), ' ', quoted(id ?? '')];
    }
    if (waiting_hits === 0) return [make('span', {className: 'tag'}, 'unsolved')];
    return [make('span', {className: 'tag inconclusive'}, `${counted(waiting_hits, 'lead')} waiting`)];
}

/** @param {KeptLatent} kept */
function makeRow(kept) {
    const texts = [kept.latent, kept.case, kept.exhibit, kept.name, minute(kept.added), kept.revision, kept.author ?? ''];
    const open = make(
        'button', {onclick: () => openKept(kept.latent), ariaLabel: `Open latent ${kept.latent}`},
        'Open');
    return make(
        'tr', {}, ...texts.map(text => make('td', {}, quoted(`${text}`))),
        make('td', {}, ...state(kept)), make('td', {}, open));
}

export function startUnsolved() {
    const pager = new Pager(part('unsolved-pager'), 'latents', latents => {
        part('latents').replaceChildren(...latents.map(makeRow));
        part('no-latents').hidden = latents.length > 0;
    });
    screenChanged.on(() => currentScreen === 'unsolved' && pager.refresh());
}
