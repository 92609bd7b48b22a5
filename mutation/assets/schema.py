def karel_select():
    """The runtime of a mutant schema. mutation/src/schema.rs has the protocol."""
    import builtins
    import os

    descriptor = os.open(os.environ["KAREL_SELECTOR"], os.O_RDONLY)
    mutant, fuel = [builtins.int(field) for field in os.read(descriptor, 64).split()]
    os.close(descriptor)
    counts = [0] * (3 * @site_count)

    def report(probe):
        count = counts[probe] = counts[probe] + 1
        if not count & (count - 1):
            os.write(2, b"\036%d\n" % probe)

    def enter(site):
        nonlocal fuel
        fuel -= 1
        if fuel < 0:
            os._exit(121)
        if mutant < 0:
            report(3 * site)
        return mutant

    def branch(site, outcome):
        if mutant < 0:
            report(3 * site + (2 if outcome else 1))
        return outcome

    # As built-ins they are visible in the solution's other modules too.
    builtins.karel_mutant, builtins.karel_enter, builtins.karel_branch = mutant, enter, branch


karel_select()
