"""The colours of series, in charts, workbooks and pages."""

# Seven of Okabe and Ito's, which are distinct with every common kind of colour blindness, and three more.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#222222", "#882255", "#999933", "#888888")
