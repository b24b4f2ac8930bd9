// The shapes of the API's answers, for the type checker alone. The page never loads this file.

/** @typedef {{x: number, y: number}} Point */
/** @typedef {'ending'|'bifurcation'|'unknown'} MinutiaType */
/** @typedef {Point & {angle: number, type: MinutiaType, quality: number}} Minutia */
/** @typedef {{probe: Minutia, print: Minutia}} Pair */
/** @typedef {Record<string, string|number|boolean|File|null|undefined>} Fields */
/** @typedef {'search'|'enroll'|'admin'|'reader'|'booking'|'examiner'|'administrator'} Role */
/** @typedef {'identification'|'exclusion'|'inconclusive'} Conclusion */
/** @typedef {'unverified'|'verified'|'disputed'} Standing */

/**
 * @typedef {object} Session
 * @property {string} name
 * @property {Role} role
 * @property {string[]} rights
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
 * @property {boolean} ppi_measured
 * @property {number|null} suggested_ppi
 * @property {number} position
 * @property {boolean} has_image
 * @property {string|null} image_sha256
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
 * @property {'hit'|'no-hit'} decision
 * @property {number} rotation
 * @property {boolean} mirrored
 * @property {Pair[]} paired_minutiae
 * @property {number|null} probe_mark Which of the probe's marks it matched, from 1.
 */

/** @typedef {{quality: number, minutiae: number, outline: Point[]}} FoundMark */

/**
 * @typedef {object} SearchAnswer
 * @property {number} prints
 * @property {number} searched Those that passed the filters.
 * @property {number} seconds
 * @property {{minutiae: Minutia[], marks: FoundMark[], notes: string[]}} probe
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
 * @typedef {object} DecisionFacts
 * @property {number} decision
 * @property {number|null} mark
 * @property {number|null} filed_under
 * @property {number} print
 * @property {string|null} id
 * @property {Standing} standing
 * @property {boolean} superseded
 * @property {boolean} in_dispute
 * @property {number|null} settles
 * @property {(Opinion & {agrees: boolean})[]} verifications
 */

/** @typedef {Opinion & DecisionFacts} Decision */
/** @typedef {{bearing: 'own'|'overlaps'|'unknown'|'none', decision: Decision}} BearingDecision */

/**
 * @typedef {object} Mark
 * @property {number} mark
 * @property {string|null} case These three are null unless it is kept.
 * @property {string|null} exhibit
 * @property {string|null} name
 * @property {Point[]} region
 * @property {boolean} automatic
 * @property {'same'|'partial'|'none'} overlap
 */

/** @typedef {{mark: number|null, marks: Mark[], decisions: BearingDecision[]}} Lookup */

/**
 * @typedef {object} KeptLatent
 * @property {number} latent
 * @property {string} case
 * @property {string} exhibit
 * @property {string} name
 * @property {string} added
 * @property {string|null} solved When.
 * @property {string|null} id
 * @property {Standing|null} standing
 * @property {number} revision
 * @property {string|null} author
 * @property {number} waiting_hits
 * @property {string|null} source_name
 */

/**
 * @typedef {object} KeptWork
 * @property {number} print
 * @property {number|null} ppi
 * @property {number|null} ppi_y If it differs.
 * @property {Markup} markup
 * @property {string} channel
 * @property {number|null} rotation Null if it follows from the markup.
 * @property {number[]|null} positions Likewise.
 * @property {Revision[]} revisions
 */

/** @typedef {{revision: number, saved: string, author: string|null}} Revision */

/** @typedef {{new_hits?: number, error?: {message: string}}} LatentSearch */

/** @typedef {{outcome: string, id?: string, notes?: string[], error?: {message: string}}} Outcome */
