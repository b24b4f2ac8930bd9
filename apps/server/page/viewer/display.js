// How the latent is displayed, on every screen. None of it reaches a search.

import {Signal} from '../common/signal.js';

/** The sliders' steps for a factor of two. */
const STEPS_PER_DOUBLING = 50;
const PLAIN = {
    inverted: false,
    enhanced: false,
    marks: true,
    brightness: 0,
    contrast: 0
};

export const look = {...PLAIN};
export const lookChanged = new Signal();

/** @param {Partial<typeof look>} changes Without any, the look is reset. */
export function setLook(changes = PLAIN) {
    Object.assign(look, changes);
    lookChanged.emit();
}

export function lookFilter() {
    const filters = [
        look.inverted && 'invert(1)',
        look.brightness && `brightness(${2 ** (look.brightness / STEPS_PER_DOUBLING)})`,
        look.contrast && `contrast(${2 ** (look.contrast / STEPS_PER_DOUBLING)})`,
    ];
    return filters.filter(Boolean).join(' ');
}
