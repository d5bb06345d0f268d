/** The package's version, put in by the build. */
declare const LCODE_VERSION: string;
/** A digest of the bundle, for the file that loads it. */
declare const LCODE_BUILD: string;
