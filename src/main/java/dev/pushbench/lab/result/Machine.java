package dev.pushbench.lab.result;

/** Where the lab ran. */
public record Machine(String os, String cpu, int cores, long memoryBytes, String java) {}
