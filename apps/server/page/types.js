// The shapes of the API's answers, for the type checker alone. The page never loads this file.

/** @typedef {{x: number, y: number}} Point */
/** @typedef {'ending'|'bifurcation'|'unknown'} MinutiaType */
/** @typedef {Point & {angle: number, type: MinutiaType, quality: number}} Minutia */
/** @typedef {{probe: Minutia, print: Minutia}} Pair */
/** @typedef {Record<string, string|number|boolean|File|null|undefined>} Fields */
/** @typedef {'search'|'enroll'|'admin'} Role */
/** @typedef {'identification'|'exclusion'|'inconclusive'} Conclusion */

/**
 * @typedef {object} Session
 * @property {string} name
 * @property {Role} role
 * @property {boolean} named Whether the token vouches for the name.
 * @property {string} version
 * @property {{body_bytes: number}} limits
 */

/**
 * @typedef {object} Markup
 * @property {Point[]} region Empty for the whole image.
 * @property {Minutia[]|null} minutiae Null leaves them to the extractor.
 * @property {boolean} light_ridges
 * @property {string} mirrored No, yes or maybe.
 * @property {{degrees: number, uncertainty: number}|null} orientation
 * @property {number[]} positions
 */

/**
 * All that undo covers. A null `ppi` leaves the file's own, and `ppi_y` is null unless it differs.
 * @typedef {Markup & {ppi: number|null, ppi_y: number|null}} Work
 */

/**
 * @typedef {object} FilePrint
 * @property {number} width
 * @property {number} height
 * @property {number} ppi
 * @property {number} ppi_y
 * @property {boolean} ppi_assumed
 * @property {number|null} suggested_ppi
 * @property {number} position
 * @property {boolean} has_image
 * @property {Markup} markup
 */

/**
 * @typedef {object} Inspection
 * @property {Fields} source The file and how to read it, as the page sent them.
 * @property {string} sha256
 * @property {string} format
 * @property {string[]} notes
 * @property {FilePrint[]} prints
 */

/**
 * @typedef {object} Candidate
 * @property {number} rank
 * @property {string} id
 * @property {number} position
 * @property {number} print
 * @property {number} score
 * @property {number} fmr
 * @property {number} fpir
 * @property {number} rotation
 * @property {boolean} mirrored
 * @property {Pair[]} paired_minutiae
 */

/**
 * @typedef {object} SearchAnswer
 * @property {number} prints
 * @property {number} seconds
 * @property {{minutiae: Minutia[]}} probe
 * @property {Candidate[]} candidates
 */

/**
 * @typedef {object} StoredPrint
 * @property {number} width
 * @property {number} height
 * @property {number} ppi
 * @property {number} ppi_y
 * @property {Minutia[]} minutiae
 */

/**
 * @typedef {object} ListedPrint
 * @property {number} print
 * @property {number} position
 * @property {number} minutiae
 * @property {boolean} has_image
 */

/**
 * @typedef {object} Person
 * @property {string} id
 * @property {string} collection
 * @property {Record<string, string>} metadata
 * @property {ListedPrint[]} prints
 */

/**
 * @typedef {object} Opinion
 * @property {string} time
 * @property {string} examiner
 * @property {Conclusion} conclusion
 * @property {string} note
 * @property {boolean} note_erased
 */

/**
 * @typedef {Opinion & {decision: number, print: number, probe_print: number|null, superseded: boolean,
 *                      verifications: (Opinion & {agrees: boolean})[]}} Decision
 */

/**
 * @typedef {object} KeptLatent
 * @property {number} latent
 * @property {string} case
 * @property {string} exhibit
 * @property {string} name
 * @property {string} added
 * @property {string|null} solved When.
 * @property {string|null} id
 * @property {number} revision
 * @property {number} waiting_hits
 * @property {string|null} source_name
 */

/**
 * @typedef {object} KeptWork
 * @property {number} print
 * @property {number|null} ppi
 * @property {number|null} ppi_y If it differs.
 * @property {Markup} markup
 * @property {number|null} rotation Null if it follows from the markup.
 * @property {number[]|null} positions Likewise.
 */

/** @typedef {{new_hits?: number, error?: {message: string}}} LatentSearch */

/** @typedef {{outcome: string, id?: string, notes?: string[], error?: {message: string}}} Outcome */
