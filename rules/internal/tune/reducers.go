package tune

import "github.com/hiveset/hiveset/hive/conf"

var reducers = &Rule{
	Name:    "reducers",
	Summary: "choose how much one reducer takes, or fix their number",
	set:     setReducers,
}

func setReducers(p *setPass) {
	if !p.search.predicts() {
		return
	}
	c, ceiling := p.candidate, p.search.inForce(conf.MaxReducers)
	p.propose(conf.BytesPerReducer, intText(c.choice.reducerBytes), func() string { return reducerBytesReason(c.lead(), c.choice.reducerBytes) })
	if most := c.choice.mostReducers; most > 0 {
		p.propose(conf.MaxReducers, intText(most), because("rows are shuffled by partition, so more reducers than twice the partitions would sit idle"))
	} else {
		p.propose(conf.MaxReducers, intText(ceiling), func() string { return ceilingReason(c.lead(), ceiling) })
	}
	if c.choice.reducers == 0 {
		p.propose(conf.Reducers, "-1", because("no fixed count, so that reducers grow with the data"))
	} else {
		p.propose(conf.Reducers, intText(c.choice.reducers), func() string { return fixedReducersReason(c.lead()) })
	}
	auto := p.search.lead().Untuned.Bool(conf.AutoReducers)
	p.propose(conf.AutoReducers, boolText(auto), because("stays as it is; the figures depend on it"))
}

func reducerBytesReason(f *forecast, each int64) string {
	total := f.outcome.SizedFromBytes
	switch {
	case total == 0:
		return sprintf("%s for each reducer, where a stage is sized by its input", sizeText(each))
	case f.settings.Int(conf.Reducers) > 0:
		return sprintf("%s for each reducer, were their number not fixed", sizeText(each))
	}
	return sprintf("%s at %s each asks for %s", sizeText(total), sizeText(each), countText((total-1)/each+1, "reducer"))
}

func ceilingReason(f *forecast, ceiling int64) string {
	if n := f.outcome.Reducers.Expected; n > 0 {
		return "the cluster's ceiling stays; the job takes " + countText(n, "reducer")
	}
	return sprintf("the cluster's ceiling of %s stays", countText(ceiling, "reducer"))
}

func fixedReducersReason(f *forecast) string {
	if o := f.outcome; o.ShuffledBytes > staleFactor*o.SizedFromBytes {
		return sprintf("Hive's statistics put the shuffle at %s, but the files give %s", sizeText(o.SizedFromBytes), sizeText(o.ShuffledBytes))
	}
	return sprintf("spreads the partitions so that no reducer gets over %d", partitionsThatPass(f.settings))
}
