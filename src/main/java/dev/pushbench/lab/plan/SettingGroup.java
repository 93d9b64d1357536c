package dev.pushbench.lab.plan;

import static org.apiguardian.api.API.Status.INTERNAL;

import org.apiguardian.api.API;

/** The groups under which the manual and the help list the settings. A group's traits hold for all its settings. */
@API(status = INTERNAL)
public enum SettingGroup {
    TRAFFIC,
    TRANSPORT,
    CONDITIONS,
    PHASES,
    SERVER,

    /** Its settings hold for all runs, and cannot be swept. */
    PLAN;

    SettingDeclaration of(Syntax syntax, String help) {
        SettingDeclaration declaration = new SettingDeclaration(this, syntax, help);
        return switch (this) {
            case CONDITIONS ->
                declaration.traits(SettingTrait.CONDITION, SettingTrait.NOT_IN_WARM_UP, SettingTrait.PER_GROUP);
            case SERVER -> declaration.traits(SettingTrait.NEEDS_NEW_SERVER);
            default -> declaration;
        };
    }
}
