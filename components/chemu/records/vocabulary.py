"""Lists of words that many rules share, as patterns in lower case."""


def any_of(words: str) -> str:
    """A pattern for any of these words or patterns; "_" stands for a space."""
    return "(?:" + "|".join(words.split()).replace("_", " ") + ")"


METALS = any_of("""
    lithium sodium potassium c[ae]+sium magnesium calcium barium alumini?um titanium zirconium chromium manganese iron
    cobalt nickel copper zinc ruthenium rhodium palladium silver tin cerium osmium iridium platinum gold mercury lead
    indium bismuth selenium boron phosphorus sul(?:f|ph)ur ammonium hydrogen carbon raney
""")
SOLVENTS = any_of(r"""
    water h2_?o (?:m?eth|(?:iso|[12n]-)?prop|(?:[12nt]-|tert-)?but)anol (?:me|et|i-?pr|t-?bu|n-?bu)oh ipa alcohol
    (?:m?ethyl|isopropyl)_alcohol (?:(?:di)?(?:ethyl|isopropyl)_?|petroleum_)?ether et2_?o mtbe thf
    tetrahydrofuran (?:1,4-|p-)?dioxane? dme (?:1,2-)?dimethoxyethane diglyme dcm ch2_?cl2 dichloromethane
    methylene_(?:di)?chloride chloroform chcl3 ccl4 carbon_tetrachloride dce (?:1,2-)?dichloroethane (?:chloro)?benzene
    toluene (?:[omp]-)?xylenes? (?:n-|cyclo|iso)?(?:hex|hept|pent)anes? ethyl_?acetate etoac acoet ea pe acetone
    2-butanone acetonitrile mecn acn ch3_?cn ch3_?oh dmf (?:n,n-)?dimethyl_?(?:form|acet)amide dmac? nmp
    n-methyl(?:-2-)?pyrrolid(?:in)?one dmso dimethyl_?sul(?:f|ph)oxide
""")
CLASS_NOUNS = any_of(r"""
    (?:di)?amines? amides? (?:di)?esters? acids? alcohols? aldehydes? ketones? nitriles? halides? chlorides? bromides?
    iodides? anhydride oximes? azide epoxide olefin alkenes? alkynes? (?:di|tri|thi)ols? imine carbamate
    sul(?:f|ph)on(?:amide|ate|e) mesylate tosylate triflate boronate isocyanate lactam lactone hydrazide hydrazone
    acetal base nucleophile electrophile substrates? reactants? ligand catalyst solvent carboxylate adduct
    dione diketone peptides?
""")
VAGUE_NOUNS = any_of(r"""
    products? compounds? materials? substances? intermediates? solids? oils? crystals? powders? foams? gums? liquids?
    syrup needles prisms plates platelets flakes leaflets residues? precipitates? glass wax resin crop free_base salts?
    (?:regio|stereo)?isomers? (?:cis|trans|syn|anti)-(?:form|isomer)s? (?:diastereo|enantio)mers? racemate crude
""")
MADE = any_of("""
    prepared obtained made derived generated synthesi[sz]ed produced formed available obtainable accessible
    (?:result|product|outcome)_of (?:resulting|resulted|originating|coming|came|arising)_from
""")
# Words that may stand between a cue, or an amount, and a name.
FILLERS = any_of(r"""
    the an? its their this these said itself such crude pure purified desired expected required requisite target(?:ed)?
    objective sought intended wanted corresponding appropriate(?:ly)? suitable respective resulting resultant above
    chosen selected relevant known new novel final major minor main
    dry dried anhydrous anhyd\.? anh\.? abs\.? absolute glacial conc\.?
    concentrated dilute dil\.?
    sat\.? satd\.? saturated aq\.? aqueous (?:m?ethanol|alcohol)ic ethereal fresh(?:ly)? powdered finely fuming gaseous
    (?:ice[-_])?cold hot warm boiling racemic optically analytically essentially substantially almost nearly practically
    about approximately approx\.? ca\.
    (?:off-?|pale-?|light-?|dark-?)?(?:white|yellow|brown|orange|red|green|pink|grey|gray|black|purple|beige|tan|cream|amber)(?:ish)?
    off pale light dark bright colou?rless colou?red clear viscous viscose
    thick oily waxy sticky fluffy amorphous crystalline
    additional further excess more another total also then thus thereby finally successively first
""")
