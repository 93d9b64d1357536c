package dev.pushbench.lab.result;

/** Runs that the plan asked for, on a transport or an echo route that the target does not have. */
public record Absence(String scenario, String variant, String target, String transport) {}
