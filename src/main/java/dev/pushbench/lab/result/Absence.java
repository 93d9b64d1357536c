package dev.pushbench.lab.result;

/** Runs that the plan asked for, with something that their target or transport does not have. */
public record Absence(String scenario, String variant, String target, String transport) {}
