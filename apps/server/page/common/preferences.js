// What of the machine's opinion the examiner has chosen to see. Both start hidden, since they bias.

import {button, setPressed} from './controls.js';

/** @typedef {'scores'|'suggestions'} Preference */

/** @param {Preference} what */
export const prefers = what => sessionStorage.getItem(`whorl-${what}`) === 'true';

/**
 * @param {Preference} what
 * @param {string} label
 * @param {string} key
 * @param {() => void} changed
 */
export function preferenceToggle(what, label, key, changed) {
    const toggle = button(
        label,
        () => {
            sessionStorage.setItem(`whorl-${what}`, `${!prefers(what)}`);
            setPressed(toggle, prefers(what));
            changed();
        },
        {title: key && `Show or hide (${key})`},
    );
    setPressed(toggle, prefers(what));
    return toggle;
}
