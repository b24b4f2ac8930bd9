// What the examiner knows of the finger: its position, its rotation, and how the lift shows it.

import {input, make, part, select, setPressed} from '../common/dom.js';
import {clamp, signed} from '../viewer/geometry.js';
import {latent, latentChanged} from './latent.js';
import {positionName} from '../common/words.js';

/**
 * A search turns by the orientation's uncertainty, at least the usual one, plus the tilt of
 * enrolled prints. The limit is kept as that uncertainty, which EFS and kept latents can hold.
 */
export const USUAL_UNCERTAINTY = 15;
const ENROLLED_TILT = 15;

const HANDS = {
    Right: [1, 2, 3, 4, 5, 21],
    Left: [6, 7, 8, 9, 10, 23]
};
const INITIALS = ['T', 'I', 'M', 'R', 'L', 'Palm'];

/** @type {Map<number, HTMLButtonElement>} */
const toggles = new Map();

/** @param {number} position */
function togglePosition(position) {
    if (!latent) return;
    const positions = new Set(latent.work.positions.filter(each => each !== 0));
    if (!positions.delete(position)) positions.add(position);
    latent.edit({positions: [...positions].sort((a, b) => a - b)});
}

/**
 * @param {number} degrees Where the tip points.
 * @param {number} limit How far a search may turn from there, either way.
 */
export function orientationWithin(degrees, limit) {
    const uncertainty = clamp(limit - ENROLLED_TILT, USUAL_UNCERTAINTY, 180 - ENROLLED_TILT);
    return {degrees: signed(degrees), uncertainty};
}

/** @param {{uncertainty: number}|null} [orientation] */
export function rotationLimit(orientation) {
    return Math.min(Math.max(orientation?.uncertainty ?? 0, USUAL_UNCERTAINTY) + ENROLLED_TILT, 180);
}

function readRotation() {
    const orientation =
        orientationWithin(input('tip').valueAsNumber || 0, input('rotation').valueAsNumber || 0);
    latent?.edit({orientation: input('limit-rotation').checked ? orientation : null});
    showRotation(true);
}

/** @param {boolean} evenIfFocused */
function showRotation(evenIfFocused) {
    const orientation = latent?.work.orientation;
    const values = {
        rotation: rotationLimit(orientation),
        tip: signed(orientation?.degrees ?? 0),
    };
    input('limit-rotation').checked = Boolean(orientation);
    for (const [id, value] of Object.entries(values)) {
        input(id).disabled = !orientation;
        if (evenIfFocused || document.activeElement !== input(id)) input(id).valueAsNumber = value;
    }
}

function render() {
    if (!latent) return;
    const {positions, mirrored, light_ridges} = latent.work;
    for (const [position, toggle] of toggles) setPressed(toggle, positions.includes(position));
    const unlisted = positions.filter(position => position !== 0 && !toggles.has(position));
    const chosen = positions.filter(Boolean).length;
    part('positions-summary').textContent = chosen === 0 ? 'Any' : `${chosen} chosen`;
    part('other-positions').replaceChildren(...unlisted.map(position => {
        const onclick = () => togglePosition(position);
        return make('button', {onclick, ariaPressed: 'true'}, positionName(position));
    }));
    select('mirrored').value = mirrored;
    input('light-ridges').checked = light_ridges;
    showRotation(false);
}

export function startSteering() {
    for (const [hand, positions] of Object.entries(HANDS)) {
        part('positions').append(make('span', {}, hand));
        positions.forEach((position, i) => {
            const name = positionName(position), onclick = () => togglePosition(position);
            const toggle = make('button', {title: name, ariaLabel: name, onclick}, INITIALS[i]);
            toggles.set(position, toggle);
            part('positions').append(toggle);
        });
    }
    for (const id of ['limit-rotation', 'rotation', 'tip']) input(id).onchange = readRotation;
    select('mirrored').onchange = () => latent?.edit({mirrored: select('mirrored').value});
    input('light-ridges').onchange = () =>
        latent?.edit({light_ridges: input('light-ridges').checked});
    latentChanged.on(render);
}
