// What the server makes of the open latent: its automatic minutiae and its enhanced image.

import {bitmap, json, post} from '../common/api.js';
import {latent, latentChanged, latentOpened} from './latent.js';
import {Latest, wasOvertaken} from '../common/latest.js';
import {look, lookChanged} from '../viewer/display.js';
import {explain, notify} from '../common/notices.js';

/** @typedef {import('./latent.js').Latent} Latent */

/**
 * An answer that depends on the resolution, the region and the ridges' tone. It is dropped as
 * soon as one of them changes, and fetched again when it is next wanted.
 * @template T
 */
class Derived {
    /** @type {T|null} */
    value = null;
    problem = '';
    #key = '';
    #asked = false;
    #latest = new Latest();

    /** @param {(probe: Fields, signal: AbortSignal) => Promise<T>} fetchValue */
    constructor(fetchValue) {
        this.fetchValue = fetchValue;
    }

    get busy() {
        return this.#asked && this.value === null && !this.problem;
    }

    forget() {
        this.#latest.cancel();
        [this.value, this.problem, this.#asked] = [null, '', false];
    }

    /**
     * @param {Latent} source
     * @param {boolean} wanted
     */
    follow(source, wanted) {
        const {ppi, ppi_y, region, light_ridges} = source.work;
        const key = JSON.stringify([ppi, ppi_y, region, light_ridges]);
        if (key !== this.#key) this.forget();
        this.#key = key;
        if (wanted && !this.#asked) this.#ask(source.probe({minutiae: null}));
    }

    /** @param {Fields} probe */
    async #ask(probe) {
        this.#asked = true;
        try {
            this.value = await this.#latest.run(signal => this.fetchValue(probe, signal));
        } catch (error) {
            if (wasOvertaken(error)) return;
            this.problem = explain(error);
        }
        latentChanged.emit();
    }
}

/** @type {Derived<{minutiae: Minutia[], quality: number}>} */
export const extraction = new Derived((probe, signal) => json(post('extract', probe, {signal})));
export const enhancement = new Derived((probe, signal) => bitmap(post('enhance', probe, {signal})));

/** The latent's image as the examiner has chosen to see it. */
export const latentImage = () => (look.enhanced ? enhancement.value : null) ?? latent?.image ?? null;

function follow() {
    if (!latent) return;
    if (enhancement.problem) {
        notify(enhancement.problem, 'error');
        enhancement.forget();
        look.enhanced = false;
        lookChanged.emit();
    }
    extraction.follow(latent, latent.work.minutiae === null);
    enhancement.follow(latent, look.enhanced && latent.image !== null);
    latent.automatic = extraction.problem ? [] : extraction.value?.minutiae ?? null;
}

/** Must be started before whatever draws the latent. */
export function startDerived() {
    latentOpened.on(() => [extraction, enhancement].forEach(each => each.forget()));
    latentChanged.on(follow);
    lookChanged.on(follow);
}
