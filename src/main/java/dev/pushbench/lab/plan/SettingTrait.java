package dev.pushbench.lab.plan;

import static org.apiguardian.api.API.Status.INTERNAL;

import org.apiguardian.api.API;

/** What sets a setting apart from the others. Code asks for a trait, and keeps no list of settings. */
@API(status = INTERNAL)
public enum SettingTrait {
    /** It has a place of its own in a run's id, and so is never part of the variant. */
    NAMES_RUN,

    /** It says which server is measured. Servers take turns at going first. */
    CHOOSES_SERVER,

    /** It says which transport is measured. Transports take turns within one size. */
    CHOOSES_TRANSPORT,

    /** Runs that differ in it cannot share a server. */
    NEEDS_NEW_SERVER,

    /** The runs of other targets leave it out. */
    OWN_SERVER_ONLY,

    /** The runs of a server that is already running leave it out. */
    IGNORED_WITH_URL,

    /** A report sets runs that differ only in it against each other. */
    CONDITION,

    /** Client and server agree on it as they connect, so a report shows what they agreed. */
    NEGOTIATED,

    NOT_IN_WARM_UP,
    /** Each group of a mix may have its own. */
    PER_GROUP,

    /** It changes no run, so a plan resumes with another value. */
    NOT_IN_FINGERPRINT,

    /** A result stores it beside the plan's settings, and not among them. */
    STORED_APART,

    /** It takes one value, but each case of a plan may have its own. */
    PER_CASE,

    /** A list of items is one value of it. */
    LIST_AS_ONE,
    /** It names a file, which a plan file gives from its own folder. */
    PATH
}
