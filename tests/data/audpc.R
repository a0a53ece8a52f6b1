# Prints the expected values of test_dates.py: Rscript audpc.R
library(agricolae)
incidence <- rbind(c(0, 20, 50, 90), c(10, 10, 40, 60), c(0, 0, 10, 20), c(0, 10, 10, 30))
print(audpc(incidence, c(0, 7, 12, 22)))
