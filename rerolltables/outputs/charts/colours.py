"""The colours of series, in every kind of chart."""

# Okabe and Ito's colours and two more, which are distinct with every common kind of colour blindness.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#000000", "#F0E442", "#999999", "#882255")
